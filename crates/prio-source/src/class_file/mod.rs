//! A class file of the JVM, as digests that ignore layout and debug data.
//!
//! Constants are resolved, so one that was inlined shows in its users. So does an inline function
//! of Kotlin's.

mod code;
mod declarations;
mod digest;
mod flow;
mod reference;

use std::collections::BTreeMap;

use cafebabe::attributes::AttributeData;
use cafebabe::{ClassAccessFlags, ClassFile, FieldAccessFlags, MethodAccessFlags, MethodInfo};

use self::code::Code;
use self::declarations::Declarations;
use self::digest::digest_of;
pub use self::flow::{Handling, Origin};
pub use self::reference::{MemberName, Reference};

/// A class file that is damaged, or of a kind that is not known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the class file cannot be read")]
pub struct Unreadable;

/// One class. Names have slashes, as in `java/lang/Object`.
#[derive(Debug)]
pub struct Class {
    /// Its superclass and its interfaces.
    pub supers: Vec<String>,
    /// Whether it is an interface.
    pub is_interface: bool,
    /// Whether it is that, or abstract.
    pub is_abstract: bool,
    /// The name of the file that it was compiled from.
    pub source_file: Option<String>,
    /// Its kind and its supertypes.
    pub header: u64,
    /// All that reflection shows of it.
    pub declarations: u64,
    /// The classes that those name.
    pub mentions: Vec<String>,
    /// The annotations on the class itself that are kept at run time.
    pub annotations: Vec<String>,
    /// The classes that are its members.
    pub nested: Vec<String>,
    /// By key: `name(I)V` for a method, and `name:I` for a field.
    pub members: BTreeMap<String, Member>,
}

/// A method or a field.
#[derive(Debug, Default)]
pub struct Member {
    /// What code that names it relies on.
    pub linkage: u64,
    /// Whether it belongs to no object.
    pub is_static: bool,
    /// Whether it is a method that may override another.
    pub is_virtual: bool,
    /// Those that are kept at run time.
    pub annotations: Vec<String>,
    /// A field's type, with its type arguments if it has any.
    pub signature: Option<String>,
    /// What it does.
    pub body: u64,
    /// What its code names, each once.
    pub references: Vec<Reference>,
    /// What its code does with the objects that it holds.
    pub handlings: Vec<(Origin, Handling)>,
}

/// Whether the file at `path` is source code for the JVM, or the script of its build.
pub fn is_compiled_to_classes(path: &str) -> bool {
    [".java", ".kt", ".groovy", ".scala", ".kts", ".gradle"].iter().any(|end| path.ends_with(end))
}

impl Class {
    /// Reads a class file.
    pub fn parse(bytes: &[u8]) -> Result<Self, Unreadable> {
        let file = cafebabe::parse_class(bytes).map_err(|_| Unreadable)?;
        let supers: Vec<String> =
            file.super_class.iter().chain(&file.interfaces).map(|it| it.to_string()).collect();
        let kind = file.access_flags - ClassAccessFlags::SUPER - ClassAccessFlags::FINAL;

        let mut declarations = Declarations::new(&file.this_class);
        let annotations = declarations.add((file.access_flags, &supers), &file.attributes);
        let members = members_of(&file, &mut declarations);
        Ok(Self {
            is_interface: kind.contains(ClassAccessFlags::INTERFACE),
            is_abstract: kind.contains(ClassAccessFlags::ABSTRACT),
            source_file: source_file_of(&file),
            header: digest_of((kind.bits(), &supers)),
            declarations: declarations.digest(),
            mentions: declarations.mentions.into_iter().collect(),
            nested: declarations.nested,
            annotations,
            supers,
            members,
        })
    }
}

fn members_of(file: &ClassFile, declarations: &mut Declarations) -> BTreeMap<String, Member> {
    let mut members = BTreeMap::new();
    for field in &file.fields {
        let key = format!("{}:{}", field.name, field.descriptor);
        declarations.mention_all_in(&key);
        let annotations = declarations.add((field.access_flags, &key), &field.attributes);
        let mut constant = None;
        let mut signature = field.descriptor.to_string();
        for attribute in &field.attributes {
            match &attribute.data {
                AttributeData::ConstantValue(value) => constant = Some(value),
                AttributeData::Signature(generic) => signature = generic.to_string(),
                _ => {}
            }
        }
        let member = Member {
            linkage: digest_of(((field.access_flags - FieldAccessFlags::FINAL).bits(), constant)),
            is_static: field.access_flags.contains(FieldAccessFlags::STATIC),
            signature: Some(signature),
            annotations,
            ..Member::default()
        };
        members.insert(key, member);
    }
    for method in &file.methods {
        let key = format!("{}{}", method.name, method.descriptor);
        let mut member = member_of(method, file);
        // Reflection does not show an initializer.
        if method.name != "<clinit>" {
            declarations.mention_all_in(&key);
            member.annotations = declarations.add((method.access_flags, &key), &method.attributes);
        }
        members.insert(key, member);
    }
    members
}

fn member_of(method: &MethodInfo, file: &ClassFile) -> Member {
    let flags = method.access_flags;
    let is_static = flags.contains(MethodAccessFlags::STATIC);
    let is_hidden = flags.contains(MethodAccessFlags::PRIVATE) || method.name.starts_with('<');
    let behavior =
        MethodAccessFlags::STATIC | MethodAccessFlags::SYNCHRONIZED | MethodAccessFlags::NATIVE;
    let code = Code::of(method, file);
    Member {
        linkage: (flags - MethodAccessFlags::FINAL - MethodAccessFlags::VARARGS).bits().into(),
        is_static,
        is_virtual: !is_static && !is_hidden,
        annotations: Vec::new(),
        signature: None,
        body: digest_of(((flags & behavior).bits(), code.digest())),
        handlings: code.handlings,
        references: code.references.into_iter().collect(),
    }
}

fn source_file_of(file: &ClassFile) -> Option<String> {
    file.attributes.iter().find_map(|attribute| match &attribute.data {
        AttributeData::SourceFile(name) => Some(name.to_string()),
        _ => None,
    })
}

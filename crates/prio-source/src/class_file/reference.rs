//! What a method's code names.

use cafebabe::constant_pool::NameAndType;

/// A member as code names it. The class may only inherit it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MemberName {
    /// The class.
    pub class: String,
    /// `name(I)V` for a method, and `name:I` for a field.
    pub key: String,
}

/// One thing that code names.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reference {
    /// It calls a method.
    Calls(MemberName),
    /// It makes a lambda or a handle of one, which anything may call later.
    Passes(MemberName),
    /// It reads a field.
    Reads(MemberName),
    /// It sets a field.
    Writes(MemberName),
    /// It names a class.
    Names(String),
}

impl Reference {
    /// The member, unless it is only a class that is named.
    pub fn member(&self) -> Option<&MemberName> {
        match self {
            Self::Calls(member) | Self::Passes(member) => Some(member),
            Self::Reads(member) | Self::Writes(member) => Some(member),
            Self::Names(_) => None,
        }
    }

    /// The class that is named.
    pub fn class(&self) -> &str {
        match self {
            Self::Calls(member) | Self::Passes(member) => &member.class,
            Self::Reads(member) | Self::Writes(member) => &member.class,
            Self::Names(class) => class,
        }
    }
}

pub(super) fn member_name(
    class: &str,
    NameAndType { name, descriptor }: &NameAndType,
) -> MemberName {
    let separator = if descriptor.starts_with('(') { "" } else { ":" };
    MemberName { class: class.into(), key: [name, separator, descriptor].concat() }
}

//! What a method does, and what it names.

use std::collections::BTreeSet;

use cafebabe::attributes::{AttributeData, BootstrapMethodEntry, CodeData};
use cafebabe::bytecode::{ByteCode, Opcode};
use cafebabe::constant_pool::{
    BootstrapArgument, LiteralConstant, Loadable, MemberKind, MemberRef, MethodHandle, NameAndType,
    ObjectArrayType,
};
use cafebabe::descriptors::FieldType;
use cafebabe::{ClassFile, MethodAccessFlags, MethodInfo};

use super::digest::Digest;
use super::flow::{Handling, Origin, distances_of, handlings};
use super::reference::{MemberName, Reference, member_name};

#[derive(Default)]
pub(super) struct Code {
    digest: Digest,
    pub(super) references: BTreeSet<Reference>,
    pub(super) handlings: Vec<(Origin, Handling)>,
}

impl Code {
    pub(super) fn of(method: &MethodInfo, file: &ClassFile) -> Self {
        let mut code = Self::default();
        for attribute in &method.attributes {
            if let AttributeData::Code(data @ CodeData { bytecode: Some(bytecode), .. }) =
                &attribute.data
            {
                for (offset, opcode) in &bytecode.opcodes {
                    if !code.add_jump(opcode, *offset, bytecode) {
                        code.add_instruction(opcode, file);
                    }
                }
                code.add_handlers(data, bytecode);
                let is_static = method.access_flags.contains(MethodAccessFlags::STATIC);
                code.handlings =
                    handlings(data, bytecode, &method.descriptor.to_string(), is_static);
            }
        }
        code
    }

    pub(super) fn digest(&self) -> u64 {
        self.digest.finish()
    }

    /// A jump counts by its target's place among the instructions. Its distance in bytes changes
    /// whenever a constant's index outgrows one byte.
    fn add_jump(&mut self, opcode: &Opcode, offset: usize, bytecode: &ByteCode) -> bool {
        let distances = distances_of(opcode);
        if distances.is_empty() {
            return false;
        }
        match opcode {
            Opcode::Tableswitch(table) => self.digest.add(table.low),
            Opcode::Lookupswitch(table) => {
                self.digest.add(Vec::from_iter(table.match_offsets.iter().map(|(value, _)| value)));
            }
            _ => {}
        }
        self.digest.add(std::mem::discriminant(opcode));
        for distance in distances {
            let target = offset.saturating_add_signed(distance as isize);
            self.digest.add(bytecode.get_opcode_index(target));
        }
        true
    }

    fn add_instruction(&mut self, opcode: &Opcode, file: &ClassFile) {
        match opcode {
            Opcode::Getfield(field) => self.add_member("getfield", field, Reference::Reads),
            Opcode::Getstatic(field) => self.add_member("getstatic", field, Reference::Reads),
            Opcode::Putfield(field) => self.add_member("putfield", field, Reference::Writes),
            Opcode::Putstatic(field) => self.add_member("putstatic", field, Reference::Writes),
            Opcode::Invokevirtual(method) => self.add_member("virtual", method, Reference::Calls),
            Opcode::Invokespecial(method) => self.add_member("special", method, Reference::Calls),
            Opcode::Invokestatic(method) => self.add_member("static", method, Reference::Calls),
            Opcode::Invokeinterface(method, _) => {
                self.add_member("interface", method, Reference::Calls);
            }
            Opcode::Invokedynamic(call) => {
                self.add_dynamic(call.attr_index, &call.name_and_type, file);
            }
            Opcode::Ldc(constant) | Opcode::LdcW(constant) | Opcode::Ldc2W(constant) => {
                self.add_constant(constant, file);
            }
            _ => {
                self.digest.add(opcode);
                self.references.extend(class_named_by(opcode).map(Reference::Names));
            }
        }
    }

    fn add_member(&mut self, opcode: &str, member: &MemberRef, kind: fn(MemberName) -> Reference) {
        let name = member_name(&member.class_name, &member.name_and_type);
        for text in [opcode, &name.class, &name.key] {
            self.digest.add_text(text);
        }
        self.references.insert(kind(name));
    }

    fn add_constant(&mut self, constant: &Loadable, file: &ClassFile) {
        match constant {
            Loadable::Dynamic(it) => {
                return self.add_dynamic(it.attr_index, &it.name_and_type, file);
            }
            // All values that are no number are spelled alike.
            Loadable::LiteralConstant(LiteralConstant::Float(it)) => self.digest.add(it.to_bits()),
            Loadable::LiteralConstant(LiteralConstant::Double(it)) => self.digest.add(it.to_bits()),
            Loadable::ClassInfo(class) => self.name_class(class),
            Loadable::MethodHandle(handle) => self.pass(handle),
            Loadable::LiteralConstant(_) | Loadable::MethodType(_) => {}
        }
        self.digest.add(constant);
    }

    /// It counts by what its index stands for.
    fn add_dynamic(&mut self, index: u16, name: &NameAndType, file: &ClassFile) {
        let bootstrap = bootstrap_at(index, file);
        self.digest.add((name, bootstrap));
        // That is the interface which a lambda implements.
        if let Some((_, result)) = name.descriptor.split_once(")L") {
            self.name_class(result.trim_end_matches(';'));
        }
        let Some(bootstrap) = bootstrap else { return };
        self.pass(&bootstrap.method);
        for argument in &bootstrap.arguments {
            match argument {
                BootstrapArgument::MethodHandle(handle) => self.pass(handle),
                BootstrapArgument::ClassInfo(class) => self.name_class(class),
                BootstrapArgument::LiteralConstant(_) | BootstrapArgument::MethodType(_) => {}
            }
        }
    }

    fn pass(&mut self, handle: &MethodHandle) {
        let name = member_name(&handle.class_name, &handle.member_ref);
        self.references.insert(match handle.member_kind {
            MemberKind::Field => Reference::Reads(name),
            MemberKind::Method | MemberKind::InterfaceMethod => Reference::Passes(name),
        });
    }

    /// An array's class is spelled `[La/B;`.
    fn name_class(&mut self, class: &str) {
        let element = class.trim_start_matches('[').strip_prefix('L');
        let class = element.and_then(|element| element.strip_suffix(';')).unwrap_or(class);
        self.references.insert(Reference::Names(class.into()));
    }

    fn add_handlers(&mut self, data: &CodeData, bytecode: &ByteCode) {
        for handler in &data.exception_table {
            for offset in [handler.start_pc, handler.end_pc, handler.handler_pc] {
                self.digest.add(bytecode.get_opcode_index(offset.into()));
            }
            self.digest.add(&handler.catch_type);
            if let Some(class) = &handler.catch_type {
                self.name_class(class);
            }
        }
    }
}

fn bootstrap_at<'a>(index: u16, file: &'a ClassFile) -> Option<&'a BootstrapMethodEntry<'a>> {
    file.attributes.iter().find_map(|attribute| match &attribute.data {
        AttributeData::BootstrapMethods(entries) => entries.get(usize::from(index)),
        _ => None,
    })
}

fn class_named_by(opcode: &Opcode) -> Option<String> {
    let named = match opcode {
        Opcode::New(class) => return Some(class.to_string()),
        Opcode::Anewarray(named) | Opcode::Multianewarray(named, _) => named,
        Opcode::Checkcast(named) | Opcode::Instanceof(named) => named,
        _ => return None,
    };
    match named {
        ObjectArrayType::BinaryName(class) => Some(class.to_string()),
        ObjectArrayType::ArrayType(array) => match &array.field_type {
            FieldType::Object(class) => Some(class.to_string()),
            _ => None,
        },
    }
}

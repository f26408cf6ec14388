//! What a method does with the objects that it holds, and with all that it takes out of them.
//!
//! It follows the operand stack once from top to bottom, and never forgets what a variable has held.
//! So it may find too much.

use std::collections::{BTreeMap, BTreeSet};

use cafebabe::attributes::CodeData;
use cafebabe::bytecode::{ByteCode, Opcode};
use cafebabe::constant_pool::MemberRef;

use super::reference::{MemberName, member_name};

/// How many slots each opcode takes from the stack, and how many it leaves, where that is fixed.
const TAKEN: &[u8] = b"\
    0000000000000000000000000000000000000000000000222222221212111112\
    2221111222211113434333312123234224242424242424242424121223232324\
    2424011122211122211142244111111222222220001112121000000000001111\
    1111001100";
const LEFT: &[u8] = b"\
    0111111112211122111121212111112222111122221111121211110000000000\
    0000000000000000000000000234456212121212121212121212121212121212\
    1212021211212212111111111000000000000000100000000000000000011110\
    1100000001";
const WIDE: u8 = 196;

/// Where an object has come from.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// The method's parameter with this number, from 0 and without `this`.
    Parameter(usize),
    /// A field.
    Field(MemberName),
    /// A method that takes nothing, and so may be a getter.
    Getter(MemberName),
}

/// What is done with one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Handling {
    /// It is an array, and something is stored in it.
    Filled,
    /// This method is called on it.
    Receives(MemberName),
    /// It is given to this method, as the argument with this number.
    Given(MemberName, usize),
}

type Origins = BTreeSet<Origin>;

#[derive(Default)]
struct Flow {
    stack: Vec<Origins>,
    variables: BTreeMap<u16, Origins>,
    /// The stacks that jumps have brought to later offsets.
    ahead: BTreeMap<usize, Vec<Origins>>,
    found: BTreeSet<(Origin, Handling)>,
}

/// `descriptor` is the method's.
pub(super) fn handlings(
    data: &CodeData,
    bytecode: &ByteCode,
    descriptor: &str,
    is_static: bool,
) -> Vec<(Origin, Handling)> {
    let mut flow = Flow::default();
    let mut slot = u16::from(!is_static);
    for (number, size) in sizes_of_parameters(descriptor).into_iter().enumerate() {
        flow.variables.insert(slot, Origins::from([Origin::Parameter(number)]));
        slot = slot.saturating_add(size as u16);
    }
    for (offset, opcode) in &bytecode.opcodes {
        flow.arrive_at(*offset);
        let byte =
            if data.code[*offset] == WIDE { data.code[offset + 1] } else { data.code[*offset] };
        flow.step(opcode, usize::from(byte));
        flow.leave(opcode, *offset);
    }
    Vec::from_iter(flow.found)
}

impl Flow {
    fn arrive_at(&mut self, offset: usize) {
        let Some(brought) = self.ahead.remove(&offset) else { return };
        self.stack.resize(brought.len(), Origins::new());
        for (slot, more) in self.stack.iter_mut().zip(brought) {
            slot.extend(more);
        }
    }

    fn leave(&mut self, opcode: &Opcode, offset: usize) {
        for distance in distances_of(opcode).into_iter().filter(|&distance| distance > 0) {
            let there = self.ahead.entry(offset + distance as usize).or_default();
            there.resize(self.stack.len(), Origins::new());
            for (slot, more) in there.iter_mut().zip(&self.stack) {
                slot.extend(more.iter().cloned());
            }
        }
        if matches!(opcode, Opcode::Goto(_) | Opcode::Areturn | Opcode::Athrow | Opcode::Return) {
            self.stack.clear();
        }
    }

    fn step(&mut self, opcode: &Opcode, byte: usize) {
        match opcode {
            Opcode::Aload(slot) => {
                self.stack.push(self.variables.get(slot).cloned().unwrap_or_default())
            }
            Opcode::Astore(slot) => {
                let stored = self.take(1).remove(0);
                self.variables.entry(*slot).or_default().extend(stored);
            }
            Opcode::Getstatic(field) => self.read(field, 0),
            Opcode::Getfield(field) => self.read(field, 1),
            Opcode::Putstatic(field) => _ = self.take(size_of(&field.name_and_type.descriptor)),
            Opcode::Putfield(field) => _ = self.take(1 + size_of(&field.name_and_type.descriptor)),
            Opcode::Invokestatic(method) => self.call(method, false),
            Opcode::Invokevirtual(method) | Opcode::Invokespecial(method) => {
                self.call(method, true)
            }
            Opcode::Invokeinterface(method, _) => self.call(method, true),
            Opcode::Invokedynamic(call) => {
                let descriptor = &call.name_and_type.descriptor;
                self.take(sizes_of_parameters(descriptor).iter().sum());
                self.put(size_of(result_of(descriptor)), &Origins::new());
            }
            Opcode::Multianewarray(_, dimensions) => {
                self.take(usize::from(*dimensions));
                self.put(1, &Origins::new());
            }
            _ => self.step_by_table(opcode, byte),
        }
    }

    fn step_by_table(&mut self, opcode: &Opcode, byte: usize) {
        let [taken, left] =
            [TAKEN, LEFT].map(|it| it.get(byte).map_or(0, |count| usize::from(count - b'0')));
        let mut taken = self.take(taken);
        match opcode {
            Opcode::Dup
            | Opcode::DupX1
            | Opcode::DupX2
            | Opcode::Dup2
            | Opcode::Dup2X1
            | Opcode::Dup2X2 => {
                let copied = left - taken.len();
                self.stack.extend_from_slice(&taken[taken.len() - copied..]);
                self.stack.append(&mut taken);
            }
            Opcode::Swap => self.stack.extend(taken.into_iter().rev()),
            Opcode::Aaload | Opcode::Checkcast(_) => self.put(1, &taken[0]),
            _ if stores_into_array(opcode) => self.note(&taken[0], &Handling::Filled),
            _ => self.put(left, &Origins::new()),
        }
    }

    fn read(&mut self, field: &MemberRef, owners: usize) {
        self.take(owners);
        let descriptor = &field.name_and_type.descriptor;
        let mut origins = Origins::new();
        if is_an_object(descriptor) {
            origins.insert(Origin::Field(member_name(&field.class_name, &field.name_and_type)));
        }
        self.put(size_of(descriptor), &origins);
    }

    fn call(&mut self, method: &MemberRef, has_receiver: bool) {
        let name = member_name(&method.class_name, &method.name_and_type);
        let descriptor = &method.name_and_type.descriptor;
        let sizes = sizes_of_parameters(descriptor);
        for (number, &size) in sizes.iter().enumerate().rev() {
            let argument = self.take(size).remove(0);
            self.note(&argument, &Handling::Given(name.clone(), number));
        }
        let mut result = self.take(usize::from(has_receiver)).pop().unwrap_or_default();
        self.note(&result, &Handling::Receives(name.clone()));
        if !is_an_object(result_of(descriptor)) {
            result.clear();
        } else if sizes.is_empty() {
            result.insert(Origin::Getter(name));
        }
        self.put(size_of(result_of(descriptor)), &result);
    }

    fn note(&mut self, origins: &Origins, handling: &Handling) {
        self.found.extend(origins.iter().map(|origin| (origin.clone(), handling.clone())));
    }

    /// From the bottom up. A handler's exception is on no stack here, so some may be missing.
    fn take(&mut self, count: usize) -> Vec<Origins> {
        let mut taken = vec![Origins::new(); count.saturating_sub(self.stack.len())];
        taken.extend(self.stack.drain(self.stack.len().saturating_sub(count)..));
        taken
    }

    fn put(&mut self, count: usize, origins: &Origins) {
        self.stack.extend(vec![origins.clone(); count]);
    }
}

/// How far an instruction may jump, in bytes.
pub(super) fn distances_of(opcode: &Opcode) -> Vec<i32> {
    match opcode {
        Opcode::Goto(to) | Opcode::Jsr(to) | Opcode::IfAcmpeq(to) | Opcode::IfAcmpne(to) => {
            vec![*to]
        }
        Opcode::IfIcmpeq(to) | Opcode::IfIcmpne(to) | Opcode::IfIcmpge(to) => vec![*to],
        Opcode::IfIcmpgt(to) | Opcode::IfIcmple(to) | Opcode::IfIcmplt(to) => vec![*to],
        Opcode::Ifeq(to) | Opcode::Ifne(to) | Opcode::Ifge(to) | Opcode::Ifgt(to) => vec![*to],
        Opcode::Ifle(to) | Opcode::Iflt(to) | Opcode::Ifnull(to) | Opcode::Ifnonnull(to) => {
            vec![*to]
        }
        Opcode::Tableswitch(table) => table.jumps.iter().copied().chain([table.default]).collect(),
        Opcode::Lookupswitch(table) => {
            table.match_offsets.iter().map(|&(_, to)| to).chain([table.default]).collect()
        }
        _ => Vec::new(),
    }
}

fn stores_into_array(opcode: &Opcode) -> bool {
    matches!(opcode, Opcode::Aastore | Opcode::Bastore | Opcode::Castore | Opcode::Dastore)
        || matches!(opcode, Opcode::Fastore | Opcode::Iastore | Opcode::Lastore | Opcode::Sastore)
}

/// Nothing can be put into a string.
fn is_an_object(descriptor: &str) -> bool {
    descriptor.starts_with(['L', '[']) && descriptor != "Ljava/lang/String;"
}

fn size_of(descriptor: &str) -> usize {
    match descriptor {
        "V" => 0,
        "J" | "D" => 2,
        _ => 1,
    }
}

fn result_of(descriptor: &str) -> &str {
    descriptor.rsplit(')').next().unwrap_or_default()
}

fn sizes_of_parameters(descriptor: &str) -> Vec<usize> {
    let mut sizes = Vec::new();
    let mut rest = descriptor.get(1..).unwrap_or_default();
    while !rest.is_empty() && !rest.starts_with(')') {
        let element = rest.trim_start_matches('[');
        let length =
            if element.starts_with('L') { element.find(';').map(|end| end + 1) } else { Some(1) };
        let Some(after) = length.and_then(|length| element.get(length..)) else { break };
        sizes.push(size_of(&rest[..rest.len() - after.len()]));
        rest = after;
    }
    sizes
}

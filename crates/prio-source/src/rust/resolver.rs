//! A name stands for what its file imports under it, and for every item that has it.

use crate::definition::Reference;
use crate::literal::Name;
use crate::resolver::{FileId, Resolver, Target};

pub(super) struct ByName;

impl<'a> Resolver<'a> for ByName {
    fn targets(&self, file: FileId, reference: &'a Reference, found: &mut Vec<Target<'a>>) {
        if let Reference::Local(name) = reference {
            let name = Name::new(name);
            found.extend([Target::Name(file, name), Target::Member(name)]);
        }
    }
}

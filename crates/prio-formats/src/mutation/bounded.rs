//! JSON collections that are refused as soon as they pass a limit, and not once they are read.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::limits::{self, PATH_BYTES, TESTS};

pub(super) struct List<T>(pub(super) Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Items<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<T> {
            type Value = List<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an array")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<List<T>, A::Error> {
                let mut items = Vec::new();
                while let Some(item) = array.next_element()? {
                    items.push(item);
                    limits::ensure(items.len(), TESTS, "items in an array")
                        .map_err(A::Error::custom)?;
                }
                Ok(List(items))
            }
        }

        deserializer.deserialize_seq(Items(PhantomData))
    }
}

/// An object of files by their paths. The limit is on the items of all of them together.
pub(super) struct ByPath<T>(pub(super) BTreeMap<String, T>);

pub(super) trait File {
    const ITEMS: &str;

    fn count(&self) -> usize;
}

impl<'de, T: Deserialize<'de> + File> Deserialize<'de> for ByPath<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Files<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de> + File> Visitor<'de> for Files<T> {
            type Value = ByPath<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<ByPath<T>, A::Error> {
                let mut files = BTreeMap::new();
                let mut items = 0;
                while let Some((path, file)) = object.next_entry::<String, T>()? {
                    items += file.count();
                    limits::ensure(path.len(), PATH_BYTES, "bytes in a path")
                        .and_then(|()| limits::ensure(items, TESTS, T::ITEMS))
                        .and_then(|()| limits::ensure(files.len() + 1, TESTS, "files"))
                        .map_err(A::Error::custom)?;
                    files.insert(path, file);
                }
                Ok(ByPath(files))
            }
        }

        deserializer.deserialize_map(Files(PhantomData))
    }
}

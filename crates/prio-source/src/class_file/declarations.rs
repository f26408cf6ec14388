//! What reflection shows of a class.

use std::collections::BTreeSet;
use std::fmt::Debug;

use cafebabe::attributes::{
    Annotation, AnnotationElementValue, AttributeData, AttributeInfo, InnerClassEntry,
};

use super::digest::Digest;

/// It holds a coroutine's line numbers.
const KOTLINS_DEBUG_DATA: &str = "kotlin/coroutines/jvm/internal/DebugMetadata";

pub(super) struct Declarations<'a> {
    class: &'a str,
    digest: Digest,
    pub(super) mentions: BTreeSet<String>,
    pub(super) nested: Vec<String>,
}

impl<'a> Declarations<'a> {
    pub(super) fn new(class: &'a str) -> Self {
        Self { class, digest: Digest::default(), mentions: BTreeSet::new(), nested: Vec::new() }
    }

    pub(super) fn digest(&self) -> u64 {
        self.digest.finish()
    }

    /// Adds the class or a member, and gives the names of its own annotations.
    pub(super) fn add(&mut self, head: impl Debug, attributes: &[AttributeInfo]) -> Vec<String> {
        self.digest.add(head);
        let mut names = Vec::new();
        for attribute in attributes {
            match &attribute.data {
                AttributeData::RuntimeVisibleAnnotations(annotations) => {
                    for annotation in annotations {
                        let name = name_of(annotation);
                        if name != KOTLINS_DEBUG_DATA {
                            self.digest.add(annotation);
                            self.mention_annotation(annotation);
                            names.push(name);
                        }
                    }
                }
                AttributeData::InnerClasses(entries) => self.add_inner_classes(entries),
                AttributeData::Record(components) => {
                    for component in components {
                        self.add((&component.name, &component.descriptor), &component.attributes);
                    }
                }
                data if is_shown(data) => {
                    self.digest.add(data);
                    self.mention_attribute(data);
                }
                _ => {}
            }
        }
        names
    }

    /// The list also has every nested class of any other that the code names.
    fn add_inner_classes(&mut self, entries: &[InnerClassEntry]) {
        let mut own = BTreeSet::new();
        for entry in entries {
            let is_member = entry.outer_class_info.as_deref() == Some(self.class);
            if is_member {
                self.nested.push(entry.inner_class_info.to_string());
            }
            if is_member || entry.inner_class_info == self.class {
                own.insert((&entry.inner_class_info, entry.access_flags.bits()));
            }
        }
        for entry in own {
            self.digest.add(entry);
        }
    }

    fn mention_attribute(&mut self, data: &AttributeData) {
        match data {
            AttributeData::Signature(signature) => self.mention_all_in(signature),
            AttributeData::AnnotationDefault(value) => self.mention_value(value),
            AttributeData::PermittedSubclasses(classes) => {
                self.mentions.extend(classes.iter().map(|class| class.to_string()));
            }
            AttributeData::RuntimeVisibleParameterAnnotations(parameters) => {
                for annotation in parameters.iter().flat_map(|parameter| &parameter.annotations) {
                    self.mention_annotation(annotation);
                }
            }
            AttributeData::RuntimeVisibleTypeAnnotations(annotations) => {
                for on_type in annotations {
                    self.mention_annotation(&on_type.annotation);
                }
            }
            _ => {}
        }
    }

    fn mention_annotation(&mut self, annotation: &Annotation) {
        self.mentions.insert(name_of(annotation));
        for element in &annotation.elements {
            self.mention_value(&element.value);
        }
    }

    fn mention_value(&mut self, value: &AnnotationElementValue) {
        match value {
            AnnotationElementValue::EnumConstant { type_name, .. } => {
                self.mention_all_in(&type_name.to_string());
            }
            AnnotationElementValue::ClassLiteral { class_name } => self.mention_all_in(class_name),
            AnnotationElementValue::AnnotationValue(inner) => self.mention_annotation(inner),
            AnnotationElementValue::ArrayValue(values) => {
                for value in values {
                    self.mention_value(value);
                }
            }
            _ => {}
        }
    }

    /// Takes the classes out of a descriptor or a signature. A name too many does no harm.
    pub(super) fn mention_all_in(&mut self, descriptor: &str) {
        for part in descriptor.split([';', '<', '(', ')', ':']) {
            if let Some((_, class)) = part.split_once('L') {
                self.mentions.insert(class.into());
            }
        }
    }
}

fn is_shown(data: &AttributeData) -> bool {
    matches!(
        data,
        AttributeData::AnnotationDefault(_)
            | AttributeData::ConstantValue(_)
            | AttributeData::EnclosingMethod { .. }
            | AttributeData::Exceptions(_)
            | AttributeData::MethodParameters(_)
            | AttributeData::PermittedSubclasses(_)
            | AttributeData::RuntimeVisibleParameterAnnotations(_)
            | AttributeData::RuntimeVisibleTypeAnnotations(_)
            | AttributeData::Signature(_)
    )
}

fn name_of(annotation: &Annotation) -> String {
    let descriptor = annotation.type_descriptor.to_string();
    descriptor.strip_prefix('L').unwrap_or_default().trim_end_matches(';').into()
}

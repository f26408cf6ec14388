//! The names that an import or an export passes from one file to another.

use oxc_ast::AstKind;
use oxc_ast::ast::{
    ExportSpecifier, ImportDeclaration, ImportDeclarationSpecifier, ImportOrExportKind,
    ModuleExportName, StringLiteral, TSModuleReference, WithClause,
};

use super::specifier::{STAR, digested_path};
use crate::definition::Reference;
use crate::literal::digested;

#[derive(Default)]
pub(super) struct Link {
    /// The module that it names, as [`digested_path`] spells that.
    pub(super) source: Option<String>,
    /// The `defer` or `source` after `import`.
    pub(super) phase: Option<&'static str>,
    /// The digest of each key and value after `with`.
    pub(super) attributes: Vec<String>,
    pub(super) aliases: Vec<Alias>,
}

/// A name of this file that stands for something else. `export * from` has the name [`STAR`].
pub(super) struct Alias {
    pub(super) name: String,
    pub(super) target: Reference,
    pub(super) is_type: bool,
}

impl Link {
    pub(super) fn of(statement: AstKind<'_>) -> Self {
        let mut link = Self::default();
        match statement {
            AstKind::ImportDeclaration(import) => link.add_imports(import),
            AstKind::ExportNamedDeclaration(export) => {
                link.add_exports(&export.specifiers, export.export_kind);
            }
            AstKind::ExportFromDeclaration(export) => {
                link.set_source(&export.source);
                link.set_attributes(export.with_clause.as_deref());
                link.add_exports(&export.specifiers, export.export_kind);
            }
            AstKind::ExportAllDeclaration(export) => {
                link.set_source(&export.source);
                link.set_attributes(export.with_clause.as_deref());
                let name = export.exported.as_ref().map_or(STAR.into(), spelled);
                link.add(name, STAR.into(), export.export_kind.is_type());
            }
            AstKind::TSImportEqualsDeclaration(import) => {
                if let TSModuleReference::ExternalModuleReference(module) = &import.module_reference
                {
                    link.set_source(&module.expression);
                    link.add(import.id.name.to_string(), STAR.into(), import.import_kind.is_type());
                }
            }
            _ => {}
        }
        link
    }

    fn set_source(&mut self, source: &StringLiteral<'_>) {
        self.source = Some(digested_path(&source.value));
    }

    fn set_attributes(&mut self, clause: Option<&WithClause<'_>>) {
        for attribute in clause.into_iter().flat_map(|clause| &clause.with_entries) {
            self.attributes.push(digested(&attribute.key.as_arena_str()));
            self.attributes.push(digested(&attribute.value.value));
        }
    }

    fn add_imports(&mut self, import: &ImportDeclaration<'_>) {
        self.set_source(&import.source);
        self.set_attributes(import.with_clause.as_deref());
        self.phase = import.phase.map(|phase| phase.as_str());
        for specifier in import.specifiers.iter().flatten() {
            let mut is_type = import.import_kind.is_type();
            let original = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(named) => {
                    is_type |= named.import_kind.is_type();
                    spelled(&named.imported)
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => "default".into(),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => STAR.into(),
            };
            self.add(specifier.local().name.to_string(), original, is_type);
        }
    }

    fn add_exports(&mut self, specifiers: &[ExportSpecifier<'_>], kind: ImportOrExportKind) {
        for specifier in specifiers {
            let is_type = kind.is_type() || specifier.export_kind.is_type();
            self.add(spelled(&specifier.exported), spelled(&specifier.local), is_type);
        }
    }

    fn add(&mut self, name: String, original: String, is_type: bool) {
        let target = match &self.source {
            Some(source) => Reference::Imported(source.into(), original.into()),
            None => Reference::Local(original.into()),
        };
        self.aliases.push(Alias { name, target, is_type });
    }
}

/// A module may export under any string.
fn spelled(name: &ModuleExportName<'_>) -> String {
    let text = name.name().as_str();
    match name {
        ModuleExportName::StringLiteral(_) if !matches!(text, "default" | STAR) => digested(text),
        _ => text.into(),
    }
}

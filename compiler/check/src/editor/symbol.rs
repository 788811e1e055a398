//! A declaration as an editor shows it.

use crate::decl::{DeclId, DeclKind, DeclRef};
use crate::{Checker, Ty};
use slangpad_source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Function,
    Type,
    Namespace,
    Variable,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    /// Such as `float3 position` or `T max<T>(T x, T y)`.
    pub signature: String,
    /// As they stand in the signature.
    pub parameters: Vec<String>,
    /// The comment above its declaration.
    pub docs: String,
    /// Of its name, where it is declared.
    pub span: Span,
}

impl Symbol {
    fn new(name: &str, kind: SymbolKind, signature: String, span: Span) -> Symbol {
        Symbol { name: name.into(), kind, signature, parameters: Vec::new(), docs: String::new(), span }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn value_symbol(&self, name: &str, ty: Ty<'a>, span: Span) -> Symbol {
        Symbol::new(name, SymbolKind::Variable, format!("{} {name}", self.type_name(ty)), span)
    }

    pub(super) fn type_symbol(&self, name: &str, ty: Ty<'a>) -> Symbol {
        Symbol::new(name, SymbolKind::Type, self.type_name(ty), Span::NOWHERE)
    }

    pub(super) fn constructor_symbols(&mut self, ty: Ty<'a>) -> Vec<Symbol> {
        self.constructors(ty).iter().map(|constructor| self.symbol(constructor.decl)).collect()
    }

    pub(super) fn symbol(&mut self, reference: DeclRef<'a>) -> Symbol {
        let decl = *self.decl(reference.id);
        let (name, span) = (decl.name.as_str(), decl.span);
        // Generic parameters that have no argument stand for themselves.
        let args = [reference.args, decl.params.get(reference.args.len()..).unwrap_or_default()].concat();
        let reference = DeclRef { args: self.arena.slice(&args), ..reference };
        let headed =
            |keyword: &str, kind| Symbol::new(name, kind, format!("{keyword} {}", self.decl_name(reference)), span);
        let symbol = match decl.kind {
            DeclKind::Namespace | DeclKind::Module => headed("namespace", SymbolKind::Namespace),
            DeclKind::Struct => headed("struct", SymbolKind::Type),
            DeclKind::Interface => headed("interface", SymbolKind::Type),
            DeclKind::Enum => headed("enum", SymbolKind::Type),
            DeclKind::AssociatedType => headed("associatedtype", SymbolKind::Type),
            DeclKind::TypeAlias => {
                let (mut symbol, target) = (headed("typealias", SymbolKind::Type), self.declared_type(reference));
                symbol.signature += &format!(" = {}", self.type_name(target));
                symbol
            }
            DeclKind::Variable | DeclKind::Field | DeclKind::Parameter | DeclKind::Property | DeclKind::EnumCase => {
                let ty = self.type_of(reference);
                self.value_symbol(name, ty, span)
            }
            kind if kind.is_callable() => Symbol {
                parameters: self.parameter_texts(reference),
                ..Symbol::new(name, SymbolKind::Function, self.signature_text(reference), span)
            },
            _ => Symbol::new(name, SymbolKind::Type, name.into(), span),
        };
        Symbol { docs: self.docs(reference.id), ..symbol }
    }

    /// The `//` lines right above a declaration and its attributes.
    pub(super) fn docs(&self, id: DeclId) -> String {
        let decl = self.decl(id);
        let file =
            self.sources.file_at(decl.span).filter(|_| decl.syntax.is_some() && decl.kind != DeclKind::Parameter);
        let Some(file) = file else { return String::new() };
        let above = file.slice(Span::new(file.start(), decl.span.start)).rsplit('\n').skip(1).map(str::trim);
        let above = above.skip_while(|line| line.starts_with('[') && line.ends_with(']'));
        let comments = above.map_while(|line| line.strip_prefix("//")).filter(|text| !text.starts_with("TEST"));
        let mut lines: Vec<_> = comments.map(|text| text.trim_start_matches('/').trim()).collect();
        lines.reverse();
        lines.join(" ")
    }
}

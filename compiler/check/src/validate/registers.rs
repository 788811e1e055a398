//! HLSL's `register` and `packoffset`.

use super::variables::without_arrays;
use crate::decl::DeclId;
use crate::{Checker, Ty};
use slangpad_syntax::ast::{self, ModifierKind};

impl<'a> Checker<'a> {
    pub(super) fn validate_pack_offset(&mut self, id: DeclId) {
        let Some([place]) = self.decl(id).modifier(ModifierKind::Semantic, "packoffset").map(|it| it.args) else {
            return;
        };
        let (register, component) = match place.kind {
            ast::ExprKind::Member { base, name } => (base, name.name.as_str()),
            _ => (place, "x"),
        };
        if !matches!(register.kind, ast::ExprKind::Name(name) if name.as_str().starts_with(['c', 'C'])) {
            self.error(39007, place.span, "an offset is a `c` register, as in `packoffset(c1.y)`");
        } else if !matches!(component, "x" | "y" | "z" | "w") {
            self.error(39011, place.span, "a register's components are `x`, `y`, `z` and `w`");
        }
    }

    pub(super) fn validate_register(&mut self, id: DeclId, ty: Ty<'a>) {
        let Some(register) = self.decl(id).modifier(ModifierKind::Semantic, "register") else { return };
        let Some(ast::ExprKind::Name(name)) = register.args.first().map(|arg| arg.kind) else { return };
        if let Some(ast::ExprKind::Name(space)) = register.args.get(1).map(|arg| arg.kind) {
            match space.as_str().strip_prefix("space") {
                None => {
                    return self.error(
                        39009,
                        register.span,
                        "a register is followed by its space, as in `register(t0, space1)`",
                    );
                }
                Some("") => return self.error(39010, register.span, "the space needs a number, as in `space1`"),
                Some(_) => {}
            }
        }
        let resource = without_arrays(ty);
        let class = match self.builtin_kind(resource) {
            Some("constant_buffer") => "b",
            Some("sampler" | "comparison_sampler") => "s",
            Some("structured_buffer" | "byte_buffer") => "t",
            Some("texture") => match resource
                .as_named()
                .and_then(|texture| Some((texture.args.get(5)?.as_int()?, texture.args.get(7)?.as_int()?)))
            {
                Some((0, 0)) => "t",
                Some((_, 0)) => "u",
                _ => return,
            },
            Some(kind)
                if kind.starts_with("rw_")
                    || kind.starts_with("rov_")
                    || kind == "append_buffer"
                    || kind == "consume_buffer" =>
            {
                "u"
            }
            _ => return,
        };
        let digits = name.as_str().trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
        if !name.as_str().to_ascii_lowercase().starts_with(class) {
            let message = format!(
                "a `{}` takes a `{class}` register, as in `register({class}{digits})`",
                self.type_name(resource)
            );
            self.error(31222, register.span, message);
        } else if digits.is_empty() {
            self.error(39008, register.span, format!("the register needs a number, as in `register({class}0)`"));
        }
    }
}

//! Which keywords and layout qualifiers may stand on which declarations, and which exclude one another.

use crate::Checker;
use crate::decl::{DeclId, DeclKind};
use slangpad_source::Diagnostic;
use slangpad_syntax::ast::{Expr, ExprKind, Modifier, ModifierKind};

/// A set of the kinds of declaration and statement, a bit each.
pub(crate) type Places = u32;

pub(super) const GLOBAL: Places = 1;
pub(super) const FIELD: Places = 1 << 1;
pub(super) const PARAMETER: Places = 1 << 2;
pub(crate) const LOCAL: Places = 1 << 3;
pub(super) const FUNCTION: Places = 1 << 4;
pub(super) const CONSTRUCTOR: Places = 1 << 5;
pub(super) const ACCESSOR: Places = 1 << 6;
pub(super) const SUBSCRIPT: Places = 1 << 7;
pub(super) const STRUCT: Places = 1 << 8;
pub(super) const INTERFACE: Places = 1 << 9;
pub(super) const ENUM: Places = 1 << 10;
pub(super) const PROPERTY: Places = 1 << 11;
const ALIAS: Places = 1 << 12;
const NAMESPACE: Places = 1 << 13;
pub(super) const LOOP: Places = 1 << 14;
pub(super) const IF: Places = 1 << 15;
pub(super) const SWITCH: Places = 1 << 16;
pub(super) const OTHER_STATEMENT: Places = 1 << 17;
pub(super) const VARIABLES: Places = GLOBAL | FIELD | PARAMETER | LOCAL;
pub(super) const CALLABLES: Places = FUNCTION | CONSTRUCTOR | ACCESSOR | SUBSCRIPT;

/// Keywords that may not stand everywhere, with where they may.
const KEYWORDS: [(&str, Places); 7] = [
    ("dyn", INTERFACE | VARIABLES | CALLABLES),
    ("in out inout __ref __constref groupshared", GLOBAL | PARAMETER),
    ("const static precise constexpr", VARIABLES | CALLABLES),
    (
        "uniform nointerpolation linear centroid sample noperspective dynamic_uniform globallycoherent coherent",
        GLOBAL | FIELD | PARAMETER,
    ),
    ("row_major column_major", VARIABLES | FUNCTION | ALIAS),
    ("inline", CALLABLES),
    ("override", CALLABLES | PROPERTY),
];

/// At most one of each group may stand on a declaration.
const EXCLUSIVE: [&str; 7] = [
    "public internal private",
    "row_major column_major",
    "static uniform",
    "out inout __ref __constref",
    "linear nointerpolation",
    "numthreads NumThreads",
    "UnscopedEnum class",
];

const LAYOUTS_WITH_VALUES: &str = "binding set location offset index component constant_id input_attachment_index local_size_x \
    local_size_y local_size_z local_size_x_id local_size_y_id local_size_z_id buffer_reference_align max_vertices max_primitives \
    invocations vertices xfb_buffer xfb_offset xfb_stride align";
const BARE_LAYOUTS: &str = "std140 std430 scalar packed shared row_major column_major push_constant shaderRecordNV shaderRecordEXT \
    buffer_reference early_fragment_tests post_depth_coverage depth_any depth_greater depth_less depth_unchanged origin_upper_left \
    pixel_center_integer derivative_group_quadsNV derivative_group_linearNV full_quads quad_derivatives points lines triangles \
    lines_adjacency triangles_adjacency line_strip triangle_strip quads isolines equal_spacing fractional_even_spacing \
    fractional_odd_spacing cw ccw point_mode";

pub(super) fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

/// Whether `name` is spelled like a texel format: channels, a width and a kind, as in `rg16_snorm`.
pub(super) fn is_image_format(name: &str) -> bool {
    let plain = ["rgba", "bgra", "rg", "r"].iter().find_map(|channels| name.strip_prefix(channels));
    let kind = plain.and_then(|rest| ["8", "16", "32", "64"].iter().find_map(|width| rest.strip_prefix(width)));
    matches!(kind, Some("" | "f" | "i" | "ui" | "_snorm" | "snorm"))
        || lists("unknown r11f_g11f_b10f r11g11b10f rgb10a2 rgb10a2ui rgb10_a2 rgb10_a2ui", name)
}

impl<'a> Checker<'a> {
    /// What kind of place a declaration is for a modifier. Blocks and directives take any.
    pub(super) fn place_of(&self, id: DeclId) -> Places {
        let decl = self.decl(id);
        match decl.kind {
            _ if matches!(
                decl.syntax.map(|syntax| syntax.kind),
                Some(slangpad_syntax::ast::DeclKind::Block { .. })
            ) =>
            {
                !0
            }
            DeclKind::Variable if self.decl(decl.parent).kind.is_aggregate() && !decl.has_keyword("static") => FIELD,
            DeclKind::Variable => GLOBAL,
            DeclKind::Field => FIELD,
            DeclKind::Parameter => PARAMETER,
            DeclKind::Function => FUNCTION,
            DeclKind::Constructor => CONSTRUCTOR,
            DeclKind::Accessor => ACCESSOR,
            DeclKind::Subscript => SUBSCRIPT,
            DeclKind::Property => PROPERTY,
            DeclKind::Struct => STRUCT,
            DeclKind::Interface => INTERFACE,
            DeclKind::Enum => ENUM,
            DeclKind::TypeAlias => ALIAS,
            DeclKind::Namespace => NAMESPACE,
            _ => !0,
        }
    }

    pub(super) fn validate_modifiers(&mut self, id: DeclId) {
        let decl = *self.decl(id);
        // A block's members take the qualifiers of globals, and its variable shares its modifiers.
        let in_block = self.decl(decl.parent).facts.counterpart.is_some();
        if decl.kind != DeclKind::Variable || decl.facts.counterpart.is_none() {
            self.validate_modifier_list(decl.modifiers, self.place_of(id) | if in_block { GLOBAL } else { 0 });
        }
        if let Some(volatile) = decl.modifier(ModifierKind::Keyword, "volatile")
            && decl.version >= 2026
            && !self.module(decl.module).is_glsl
        {
            let diagnostic = Diagnostic::error(31230, volatile.span, "`volatile` is not a part of Slang 2026");
            self.report(diagnostic.help("use `Atomic<T>` for memory that other threads change"));
        }
    }

    pub(super) fn validate_modifier_list(&mut self, modifiers: &[Modifier<'a>], place: Places) {
        for (position, modifier) in modifiers.iter().enumerate() {
            let name = modifier.name.as_str();
            match modifier.kind {
                ModifierKind::Layout => self.validate_layout(modifier),
                ModifierKind::Semantic if place == LOCAL => {
                    self.error(31201, modifier.span, format!("a local variable cannot have the semantic `{name}`"));
                }
                ModifierKind::BitField
                    if place == GLOBAL && modifiers.iter().any(|other| other.name.as_str() == "static") =>
                {
                    self.error(31201, modifier.span, "a bit field cannot be `static`");
                }
                ModifierKind::Semantic | ModifierKind::BitField => {}
                ModifierKind::Keyword
                    if KEYWORDS.iter().any(|&(words, places)| places & place == 0 && lists(words, name)) =>
                {
                    self.error(31201, modifier.span, format!("`{name}` means nothing on this kind of declaration"));
                }
                _ => self.validate_against_earlier(modifier, &modifiers[..position]),
            }
        }
    }

    fn validate_against_earlier(&mut self, modifier: &Modifier<'a>, earlier: &[Modifier<'a>]) {
        let name = modifier.name.as_str();
        let clashes = |other: &&Modifier| {
            let repeats =
                other.name == modifier.name && other.kind == ModifierKind::Keyword && other.kind == modifier.kind;
            (repeats && !name.starts_with("__") && name != "const")
                || (other.kind != ModifierKind::Semantic
                    && EXCLUSIVE.iter().any(|group| lists(group, name) && lists(group, other.name.as_str())))
        };
        if let Some(other) = earlier.iter().find(clashes) {
            let at = if other.kind == modifier.kind { modifier.span } else { other.span };
            self.error(31202, at, format!("`{name}` cannot stand together with `{}`", other.name));
        }
    }

    fn validate_layout(&mut self, modifier: &Modifier<'a>) {
        let name = modifier.name.as_str();
        if lists(LAYOUTS_WITH_VALUES, name) {
            if modifier.args.is_empty() {
                self.error(
                    31217,
                    modifier.span,
                    format!("the layout qualifier `{name}` needs a value, as in `{name} = 0`"),
                );
            }
            if lists("local_size_x local_size_y local_size_z", name)
                && matches!(modifier.args, [Expr { kind: ExprKind::Integer(0, _), .. }])
            {
                self.error(31102, modifier.span, "a group cannot be 0 threads across");
            }
        } else if !lists(BARE_LAYOUTS, name) && !is_image_format(name) {
            self.error(31216, modifier.span, format!("`{name}` is not a layout qualifier"));
        }
    }
}

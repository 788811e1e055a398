//! How the parameters of a derivative correspond to those of its primal function.

use slangpad_ir::{Direction, Function, Mode, Parameter, StructKind, TypeId, Types};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    /// Passed without a derivative.
    Plain,
    /// Passed as a `DifferentialPair`.
    Paired,
    /// In reverse mode, an `out` parameter becomes the derivative of what it would have received.
    Seed,
    /// Not passed at all.
    Absent,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Convention {
    /// One for each parameter of the primal.
    pub roles: Vec<Role>,
    /// The result is a pair, or in reverse mode its derivative is the last parameter.
    pub has_result: bool,
}

fn can_vary(types: &mut Types, parameter: &Parameter) -> bool {
    !parameter.no_diff && !parameter.decorations.has("groupshared") && types.differential(parameter.ty).is_some()
}

fn is_pair_of(types: &Types, pair: TypeId, primal: TypeId) -> bool {
    types.as_struct(pair).is_some_and(|pair| pair.kind == StructKind::Pair && pair.fields[0].ty == primal)
}

impl Convention {
    /// Pairs every parameter that can carry a derivative, except the `in` ones that `is_active` rules out.
    pub fn new(types: &mut Types, primal: &Function, mode: Mode, is_active: &[bool]) -> Self {
        let role =
            |(parameter, &is_active): (&Parameter, &bool)| match (can_vary(types, parameter), parameter.direction) {
                (true, Direction::Out) if mode == Mode::Backward && !types.is_pointer_like(parameter.ty) => Role::Seed,
                (_, Direction::Out) if mode == Mode::Backward => Role::Absent,
                (true, direction) if is_active || direction != Direction::In => Role::Paired,
                _ => Role::Plain,
            };
        let roles = primal.parameters.iter().zip(is_active).map(role).collect();
        let has_result = !primal.derivatives.no_diff_result
            && types.differential(primal.result).is_some()
            && (mode == Mode::Forward || !types.is_pointer_like(primal.result));
        Self { roles, has_result }
    }

    /// Reads the convention off the signature of a derivative that the source declared.
    pub fn between(types: &mut Types, primal: &Function, derivative: &Function, mode: Mode) -> Option<Self> {
        // A static function may be the derivative of a method that has no use for `this`.
        let has_this = primal.parameters.first().is_some_and(|first| first.name == "self");
        Self::align(types, primal, derivative, mode, false)
            .or_else(|| Self::align(types, primal, derivative, mode, has_this))
    }

    fn align(
        types: &mut Types,
        primal: &Function,
        derivative: &Function,
        mode: Mode,
        skips_this: bool,
    ) -> Option<Self> {
        let mut given = derivative.parameters.iter().map(|parameter| parameter.ty);
        let mut roles = Vec::with_capacity(primal.parameters.len());
        for parameter in &primal.parameters {
            let is_dropped = mode == Mode::Backward && parameter.direction == Direction::Out;
            roles.push(match () {
                _ if skips_this && roles.is_empty() => Role::Absent,
                _ if is_dropped && !can_vary(types, parameter) => Role::Absent,
                _ => match given.next()? {
                    ty if is_dropped && Some(ty) == types.differential(parameter.ty) => Role::Seed,
                    ty if is_pair_of(types, ty, parameter.ty) => Role::Paired,
                    ty if ty == parameter.ty => Role::Plain,
                    _ => return None,
                },
            });
        }
        let has_result = match (mode, given.next()) {
            (Mode::Forward, None) if derivative.result == primal.result => false,
            (Mode::Forward, None) if is_pair_of(types, derivative.result, primal.result) => true,
            (Mode::Backward, None) => false,
            (Mode::Backward, seed) if seed == types.differential(primal.result) && given.next().is_none() => true,
            _ => return None,
        };
        Some(Self { roles, has_result })
    }

    /// A function with this signature and no body.
    pub fn declare(&self, types: &mut Types, primal: &Function, mode: Mode) -> Function {
        let mut parameters = Vec::with_capacity(self.roles.len() + 1);
        for (parameter, role) in primal.parameters.iter().zip(&self.roles) {
            let Parameter { ty, direction, .. } = *parameter;
            let (ty, direction) = match (role, mode) {
                (Role::Absent, _) => continue,
                (Role::Seed, _) => (types.differential(ty).unwrap_or(ty), Direction::In),
                (Role::Plain, Mode::Backward) if direction == Direction::InOut => (ty, Direction::In),
                (Role::Plain, _) => (ty, direction),
                (Role::Paired, Mode::Backward) if types.is_pointer_like(ty) => {
                    (types.pair(ty).unwrap_or(ty), Direction::In)
                }
                (Role::Paired, Mode::Forward) if direction != Direction::Ref => {
                    (types.pair(ty).unwrap_or(ty), direction)
                }
                (Role::Paired, _) => (types.pair(ty).unwrap_or(ty), Direction::InOut),
            };
            parameters.push(Parameter { ty, direction, ..parameter.clone() });
        }
        let (suffix, result) = match mode {
            Mode::Forward => {
                ("fwd", self.has_result.then(|| types.pair(primal.result)).flatten().unwrap_or(primal.result))
            }
            Mode::Backward => {
                let seed = types.differential(primal.result).filter(|_| self.has_result);
                parameters.extend(seed.map(|ty| Parameter::new("d_result", ty, Direction::In)));
                ("bwd", TypeId::VOID)
            }
        };
        Function { span: primal.span, ..Function::new(format!("{}_{suffix}", primal.name), parameters, result) }
    }

    /// Each parameter of the primal that the derivative has too: its role, and its position in the derivative.
    pub fn positions(&self) -> impl Iterator<Item = (Role, Option<u32>)> {
        let mut next = 0..;
        self.roles.iter().map(move |&role| (role, if role == Role::Absent { None } else { next.next() }))
    }
}

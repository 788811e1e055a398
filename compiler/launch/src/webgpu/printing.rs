//! `printf` for a target that has none: each call appends a record to a buffer, which the host formats.
//!
//! Word 0 counts the words that calls have claimed. A record is the number of its call, from 1, then a word for each
//! scalar that it prints.

use serde::{Deserialize, Serialize};
use slangpad_ir::primitive::{AtomicOp, Kind};
use slangpad_ir::{
    Access, BinaryOp, BufferKind, Builder, Constant, DataLayout, Global, GlobalId, GlobalKind, Module, Op, Primitive,
    Rewrite, Type, TypeId, Value, rewrite,
};
use slangpad_source::Diagnostic;

use crate::printf::{self, Printed};
use crate::{Buffer, Plan, Resource, ResourceId, ResourceKind, Scalar, limits};

const WORDS: u32 = limits::PRINTED_BYTES as u32 / 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Printing {
    pub buffer: ResourceId,
    /// The arguments of each call, its format first.
    calls: Vec<Vec<Argument>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Argument {
    Text(String),
    Word(Scalar),
}

impl Printing {
    /// Formats the records in the buffer's `bytes`.
    pub fn format(&self, bytes: &[u8], printed: &mut Printed) {
        let mut words = bytes.as_chunks::<4>().0.iter();
        let claimed = words.next().map_or(0, |word| u32::from_le_bytes(*word));
        while let Some(call) =
            words.next().and_then(|word| self.calls.get(u32::from_le_bytes(*word).checked_sub(1)? as usize))
        {
            let values = call.iter().map_while(|argument| match argument {
                Argument::Text(text) => Some(printf::Value::Text(text)),
                Argument::Word(scalar) => words.next().map(|word| printf::Value::Number(scalar.read(word))),
            });
            if let [printf::Value::Text(format), values @ ..] = values.collect::<Vec<_>>().as_slice() {
                printed.printf(format, values);
            }
        }
        printed.truncated |= claimed >= WORDS;
    }
}

/// Rewrites every `printf`. Gives the global that they write to, if there were any.
pub(super) fn to_buffer(module: &mut Module, plan: &mut Plan) -> Result<Option<(GlobalId, Printing)>, Diagnostic> {
    let (mut global, mut calls, mut failure) = (None, Vec::new(), Ok(()));
    let (kind, access, layout) = (BufferKind::Structured, Access::ReadWrite, DataLayout::Default);
    let ty = module.types.intern(Type::Buffer { kind, element: TypeId::U32, access, layout });
    for id in module.reachable_functions() {
        rewrite(&mut module.types, &mut module.functions[id], &mut |b, value| {
            let Op::Primitive { primitive, arguments } = &b.function[value].op else { return Rewrite::Keep };
            if primitive.kind() != Kind::Printf {
                return Rewrite::Keep;
            }
            let (mut call, mut record) = (Vec::new(), Vec::new());
            for argument in arguments.clone() {
                if let Err(what) = flatten(b, argument, &mut call, &mut record) {
                    failure = Err(Diagnostic::unsupported(b.span, format!("printing {what} on WebGPU")));
                }
            }
            calls.push(call);
            record.insert(0, b.u32(calls.len() as u32));
            let global =
                *global.get_or_insert_with(|| module.globals.push(Global::new("printed", ty, GlobalKind::Parameter)));
            let handle = b.global(global, ty);
            append(b, handle, &record);
            Rewrite::Remove
        });
    }
    failure?;
    Ok(global.map(|global| {
        let buffer = ResourceId(plan.resources.len() as u32);
        let kind = ResourceKind::Buffer(Buffer { size: 4 * WORDS, ..Buffer::default() });
        plan.resources.push(Resource { name: "printed text".into(), kind });
        (global, Printing { buffer, calls })
    }))
}

/// Adds a value's scalars to a record, as words. The error says what cannot be.
fn flatten(
    b: &mut Builder,
    value: Value,
    call: &mut Vec<Argument>,
    record: &mut Vec<Value>,
) -> Result<(), &'static str> {
    match (&b.types[b.ty(value)], b.function.constant(value)) {
        (_, Some(Constant::String(text))) => call.push(Argument::Text(text.clone())),
        (Type::String, _) => return Err("a string that is chosen at run time"),
        (Type::Vector { .. } | Type::Matrix { .. }, _) => {
            b.members(value).into_iter().try_for_each(|member| flatten(b, member, call, record))?;
        }
        (&Type::Scalar(scalar), _) if scalar.bits() <= 32 => {
            let (ty, read_as) = match scalar {
                _ if scalar.is_float() => (TypeId::F32, Scalar::Float),
                _ if scalar.is_signed() => (TypeId::I32, Scalar::Int32),
                _ => (TypeId::U32, Scalar::Uint32),
            };
            let widened = b.convert(value, ty);
            record.push(b.bitcast(widened, TypeId::U32));
            call.push(Argument::Word(read_as));
        }
        _ => return Err("a value of this type"),
    }
    Ok(())
}

fn append(b: &mut Builder, handle: Value, record: &[Value]) {
    let Some(add) = Primitive::from_kind(Kind::Atomic(AtomicOp::Add)) else { return };
    let word = |b: &mut Builder, index| {
        let buffer = b.load(handle);
        b.element(buffer, index)
    };
    let length = record.len() as u32;
    let [zero, claim, room] = [0, length, WORDS.saturating_sub(length)].map(|number| b.u32(number));
    let counter = word(b, zero);
    let start = b.primitive(add, vec![counter, claim], TypeId::U32);
    let fits = b.binary(BinaryOp::Less, start, room);
    let write = |b: &mut Builder| {
        for (offset, &value) in (1..).zip(record) {
            let offset = b.u32(offset);
            let index = b.binary(BinaryOp::Add, start, offset);
            let place = word(b, index);
            b.store(place, value);
        }
    };
    b.if_else(fits, write, |_| {});
}

//! Calls: of rules, which are remembered, of closures, and of built-ins.
//!
//! A caller pushes the arguments on the stack, from `start` on, and takes them off again afterwards.

use super::code::{Code, Comprehension, Node, Op};
use super::error::counted;
use super::{Arguments, Binding, Cause, Interpreter, Result, Takes, fail};
use crate::syntax::Span;
use crate::value::{Closure, Name, Value};

use std::rc::Rc;

/// How a body is run: for its value, or literally.
pub(super) type Run = fn(&mut Interpreter, &Node) -> Result<Value>;

pub(super) const BY_VALUE: Run = |interpreter, node| interpreter.eval(node);

impl Interpreter {
    #[inline(always)]
    pub(super) fn with_arguments<T>(
        &mut self,
        nodes: &[Node],
        call: impl FnOnce(&mut Self, usize) -> Result<T>,
    ) -> Result<T> {
        let start = self.stack.len();
        let pushed = nodes.iter().try_for_each(|node| {
            let value = self.eval_some(node)?;
            self.stack.push(value);
            Ok(())
        });
        let result = pushed.and_then(|()| call(self, start));
        self.stack.truncate(start);
        result
    }

    pub(super) fn with_values<T>(
        &mut self,
        values: &[Value],
        call: impl FnOnce(&mut Self, usize) -> Result<T>,
    ) -> Result<T> {
        let start = self.stack.len();
        self.stack.extend_from_slice(values);
        let result = call(self, start);
        self.stack.truncate(start);
        result
    }

    #[inline(never)]
    pub(super) fn call_global(&mut self, slot: u32, nodes: &[Node]) -> Result<Value> {
        self.note_read(slot)?;
        match &self.globals[slot].binding {
            Binding::Function(_) => self.with_arguments(nodes, |this, start| this.call_rules(slot, start)),
            Binding::Unbound => self.call_builtin(slot, nodes, false),
            Binding::Variable(_) => self.with_arguments(nodes, |this, start| this.call_name(slot, start)),
        }
    }

    pub(super) fn call_with_nodes(&mut self, callee: &Value, nodes: &[Node]) -> Result<Value> {
        match callee {
            Value::Builtin(name) => self.call_builtin(name.slot, nodes, false),
            _ => self.with_arguments(nodes, |this, start| this.call_value(callee, start)),
        }
    }

    pub fn apply(&mut self, callee: &Value, arguments: &[Value]) -> Result<Value> {
        self.with_values(arguments, |this, start| this.call_value(callee, start))
    }

    pub(super) fn call_value(&mut self, callee: &Value, start: usize) -> Result<Value> {
        match callee {
            Value::Function(name) => self.call_name(name.slot, start),
            Value::Closure(closure) => self.call_closure(closure, None, start),
            Value::Builtin(name) => {
                let values = self.stack[start..].to_vec();
                self.nested(name, start, |this| this.run_builtin(name.slot, &values))
            }
            _ => self.wrong(callee, "what is called", "a function"),
        }
    }

    /// Calls whatever a name holds now.
    fn call_name(&mut self, slot: u32, start: usize) -> Result<Value> {
        let (callee, name) = (self.global(slot)?, self.globals[slot].name.clone());
        match &callee {
            Value::Function(_) if matches!(self.globals[slot].binding, Binding::Function(_)) => {
                self.call_rules(slot, start)
            }
            Value::Closure(closure) => self.call_closure(closure, Some(&name), start),
            Value::Function(_) | Value::Builtin(_) => self.nested(&name, start, |this| this.call_value(&callee, start)),
            Value::List(_) => fail(format!("`{0}` is a list, not a function: write {0}[i] for an item", name.text)),
            _ => self.wrong(&callee, format_args!("to be called, `{}`", name.text), "a function"),
        }
    }

    #[inline(never)]
    pub(super) fn call_builtin(&mut self, slot: u32, nodes: &[Node], literally: bool) -> Result<Value> {
        let Some((builtin, _)) = self.globals[slot].builtin else { return self.undefined(slot) };
        if builtin.takes == Takes::Values || !literally && matches!(builtin.takes, Takes::Lists | Takes::Terms) {
            match nodes.len() {
                1 if let (Takes::Terms, Op::Seq(sequence)) = (builtin.takes, &nodes[0].op) => {
                    return self.call_with_terms(slot, sequence, nodes[0].span);
                }
                1 => return self.call_builtin_with::<1>(slot, nodes),
                2 => return self.call_builtin_with::<2>(slot, nodes),
                3..=8 => return self.call_builtin_with::<8>(slot, nodes),
                _ => {}
            }
        }
        let mut values = Vec::with_capacity(nodes.len() + 1);
        for node in nodes {
            match (builtin.takes, &node.op) {
                (Takes::Position, _) if values.is_empty() => values.push(self.literal(node)?),
                (Takes::Lists | Takes::Terms, _) if literally => values.push(self.literal(node)?),
                (Takes::Range, Op::Ranged(comprehension)) => values.extend(self.ranged(comprehension)?),
                _ => values.push(self.eval_some(node)?),
            }
        }
        self.run_builtin(slot, &values)
    }

    /// `Sum(seq(…))`. A few terms go as the arguments themselves, with no list made of them.
    #[inline(never)]
    fn call_with_terms(&mut self, slot: u32, sequence: &Comprehension, span: Span) -> Result<Value> {
        let (mut few, mut count, mut more) = ([const { Value::Nothing }; 4], 0, Vec::new());
        let gathered = self.iterate(&sequence.iterations, true, &mut |this| {
            let term = this.eval_some(&sequence.body)?;
            match few.get_mut(count).filter(|_| more.is_empty() && term.small_game().is_some()) {
                Some(place) => (*place, count) = (term, count + 1),
                None => this.budget().push(&mut more, term)?,
            }
            Ok(())
        });
        gathered.map_err(|error| error.at(span))?;
        if count > 0 && more.is_empty() {
            return self.run_builtin(slot, &few[..count]);
        }
        more.splice(..0, few.into_iter().take(count));
        self.run_builtin(slot, &[Value::list(more)])
    }

    /// For at most `N` plain arguments, which then need no allocation.
    #[inline(never)]
    fn call_builtin_with<const N: usize>(&mut self, slot: u32, nodes: &[Node]) -> Result<Value> {
        let mut values = [const { Value::Nothing }; N];
        for (value, node) in values.iter_mut().zip(nodes) {
            std::mem::replace(value, self.eval_some(node)?).discard();
        }
        let result = self.run_builtin(slot, &values[..nodes.len()]);
        values.into_iter().for_each(Value::discard);
        result
    }

    #[inline(always)]
    fn run_builtin(&mut self, slot: u32, values: &[Value]) -> Result<Value> {
        let Some((builtin, arity)) = &self.globals[slot].builtin else { return self.undefined(slot) };
        if arity.contains(&values.len()) && builtin.takes != Takes::Nothing {
            return (builtin.run)(self, &Arguments { builtin, values });
        }
        let wanted = match (*arity.start(), *arity.end()) {
            (_, 0) => return fail(format!("{} is a constant, so it cannot be called", builtin.signature)),
            (least, usize::MAX) => format!("at least {}", counted(least, "argument")),
            (least, most) if least < most => format!("{least} or {most} arguments"),
            (exact, _) => counted(exact, "argument"),
        };
        fail(format!("{} takes {wanted}, not {}", builtin.signature, values.len()))
    }

    fn call_closure(&mut self, closure: &Rc<Closure>, name: Option<&Rc<Name>>, start: usize) -> Result<Value> {
        let procedure = self.closures[closure.form.code].clone();
        let (name, count) = (name.unwrap_or(&procedure.name), self.stack.len() - start);
        if !procedure.remember || count != procedure.code.parameters {
            return self.nested(name, start, |this| this.run_closure(closure, start, BY_VALUE));
        }
        let slot = procedure.name.slot;
        self.note_read(slot)?;
        if self.globals[slot].name.text != name.text {
            self.globals[slot].name = Rc::new(Name { slot, text: name.text.clone() });
        }
        // What it captured is part of what its values are remembered by.
        self.stack.extend_from_slice(&closure.captures);
        self.remembered(slot, start, |this| {
            let (copies, base) = (Value::snapshots(&this.stack[start..], this.budget())?, this.stack.len());
            this.stack.extend_from_slice(&copies[..count]);
            this.run_code(&procedure.code, base, &copies[count..], BY_VALUE)
        })
    }

    pub(super) fn run_closure(&mut self, closure: &Closure, start: usize, run: Run) -> Result<Value> {
        let (procedure, count) = (self.closures[closure.form.code].clone(), self.stack.len() - start);
        if count != procedure.code.parameters {
            return fail(format!(
                "this function takes {}, not {count}",
                counted(procedure.code.parameters, "argument")
            ));
        }
        self.stack.extend_from_within(start..);
        self.run_code(&procedure.code, start + count, &closure.captures, run)
    }

    /// Runs code whose parameters are on the stack from `base` on, and takes them off.
    #[inline(always)]
    pub(super) fn run_code(&mut self, code: &Code, base: usize, captures: &[Value], run: Run) -> Result<Value> {
        self.tables.theory.kernel.budget.room(&self.stack, code.slots + 16)?;
        self.stack.resize_with(base + code.slots, Value::default);
        for (slot, value) in code.captures.iter().zip(captures) {
            self.stack[base + slot] = value.clone();
        }
        let outer = std::mem::replace(&mut self.base, base);
        let result = run(self, &code.body);
        self.base = outer;
        self.stack.truncate(base);
        result.or_else(|error| {
            if let Cause::Return(value) = error.0.cause { Ok(value) } else { Err(error.within(&code.source)) }
        })
    }

    #[inline(always)]
    fn call_rules(&mut self, slot: u32, start: usize) -> Result<Value> {
        self.remembered(slot, start, |this| this.run_rule(slot, start, BY_VALUE))
    }

    /// The base case for the arguments, or else their rule, which gets copies of them.
    #[inline(always)]
    pub(super) fn run_rule(&mut self, slot: u32, start: usize, run: Run) -> Result<Value> {
        let Binding::Function(function) = &self.globals[slot].binding else { return self.undefined(slot) };
        let (budget, base) = (&self.tables.theory.kernel.budget, self.stack.len());
        if let Some(value) = function.base_cases.get(&self.stack[start..], budget)? {
            return Ok(value.snapshot(budget)?);
        }
        let Some(rule) = function.rule_for(&self.stack[start..]) else { return self.no_rule(slot, start) };
        let form = rule.form.clone();
        let captures = if rule.captures.is_empty() { Vec::new() } else { Value::snapshots(&rule.captures, budget)? };
        for (index, _) in rule.pattern.iter().enumerate().filter(|(_, fixed)| fixed.is_none()) {
            self.stack.push(self.stack[start + index].snapshot(budget)?);
        }
        self.run_code(&form.code, base, &captures, run)
    }

    #[cold]
    fn no_rule(&mut self, slot: u32, start: usize) -> Result<Value> {
        let (name, count) = (self.globals[slot].name.clone(), self.stack.len() - start);
        let call = self.stacked_call_text(&name, start..start + count);
        let advice = match &self.globals[slot].binding {
            Binding::Function(function) if function.rules.is_empty() => {
                format!("it has only base cases; a general rule is written {}(n_) := …", name.text)
            }
            Binding::Function(function) if function.rules.iter().all(|rule| rule.pattern.len() != count) => {
                format!("it has {}, and the rule is for {}", counted(count, "argument"), function.signature(&name.text))
            }
            _ => format!("type {} to see its rules", name.text),
        };
        fail(format!("no rule fits {call}: {advice}"))
    }
}

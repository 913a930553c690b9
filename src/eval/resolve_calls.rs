//! Resolves calls, and what is called: rules, base cases, closures and procedures. Also other assignments.

use super::code::{Body, Code, Definition, Node, Op, Procedure, RuleForm, Target};
use super::resolve::{Context, LONE_EQUALS, Resolver, mistake};
use super::resolve_loops::is_range;
use super::scopes::Layout;
use super::{Result, fail};
use crate::syntax::ast::{Binary, Expr, Kind, Proc, Word};
use crate::syntax::token::downs_in;
use crate::syntax::{Excerpt, MAX_NESTING, Span};
use crate::value::{ClosureForm, Value};
use hashbrown::HashSet;
use std::rc::Rc;

impl Resolver<'_> {
    pub fn call(&mut self, callee: &Expr, arguments: &[Expr]) -> Result<Op> {
        let function = self.node(callee)?;
        let arguments = match arguments.iter().find(|argument| is_range(argument)) {
            Some(range) if matches!(arguments[0].kind, Kind::Binary(Binary::Equals, _)) => {
                return mistake(LONE_EQUALS, range.span);
            }
            Some(range) => vec![Node { op: Op::Ranged(self.sequence(arguments)?), span: range.span }],
            None => self.nodes(arguments)?,
        };
        Ok(match &function.op {
            &Op::Global(slot) => Op::CallGlobal(slot, arguments),
            Op::Guard(inner) if let Op::Global(slot) = inner.op => Op::CallGlobal(slot, arguments),
            _ => Op::Call(Box::new(function), arguments),
        })
    }

    /// Catches `G.Mean` and `G.Cool(1)`, which is how the current CGSuite calls them.
    pub fn unless_method(&mut self, product: Node, left: &Expr, right: &Expr) -> Op {
        let (callee, arguments) = match &right.kind {
            Kind::Call(callee, arguments) => (&**callee, Some(arguments)),
            _ => (right, None),
        };
        if let Kind::Name(name) = &callee.kind
            && let Target::Global(slot) = self.target(name)
            && let Some((_, arity)) = &self.interpreter.globals[slot].builtin
            && arguments.is_none_or(|arguments| arguments.len() + 1 == *arity.start())
        {
            let all: Vec<String> = [left]
                .into_iter()
                .chain(arguments.into_iter().flatten())
                .map(|argument| self.source.quote(argument.span))
                .collect();
            return Op::Misread(
                slot,
                Box::new((
                    format!("the dot is a product, not a method call: write {name}({})", all.join(",")),
                    product,
                )),
            );
        }
        product.into_op()
    }

    pub fn assignment(&mut self, target: &Expr, value: &Expr) -> Result<Op> {
        match &target.kind {
            Kind::Name(name) => Ok(Op::Assign(self.target(name), Box::new(self.node(value)?))),
            Kind::Index(..) => {
                let (mut list, mut groups) = (target, Vec::new());
                while let Kind::Index(outer, indices) = &list.kind {
                    groups.push(indices);
                    list = outer;
                }
                let indices =
                    groups.into_iter().rev().flatten().map(|index| self.node(index)).collect::<Result<_>>()?;
                Ok(Op::AssignItem(Box::new((self.node(list)?, indices, self.node(value)?))))
            }
            Kind::Call(callee, arguments) if let Kind::Name(name) = &callee.kind => {
                let function = self.global(&Word { text: name.clone(), span: callee.span }, "have rules")?;
                self.definition(function, arguments, value)
            }
            _ => not_a_name(target, self, "only a name, a call f(…) or an item L[i] can be given a value"),
        }
    }

    fn definition(&mut self, function: u32, arguments: &[Expr], value: &Expr) -> Result<Op> {
        let (mut fixed, mut parameters, mut bare) = (Vec::new(), Vec::new(), Vec::new());
        for argument in arguments {
            match &argument.kind {
                Kind::Pattern(name) => parameters.push(Word { text: name.clone(), span: argument.span }),
                Kind::Name(name)
                    if !self.context.in_block
                        && let Target::Global(slot) = self.target(name) =>
                {
                    bare.push((slot, argument.span))
                }
                _ => {}
            }
            fixed.push(if matches!(argument.kind, Kind::Pattern(_)) { None } else { Some(self.node(argument)?) });
        }
        let body = if parameters.is_empty() {
            Body::Value(self.node(value)?)
        } else {
            let (code, layout) = self.function(&parameters, &[], |resolver| resolver.node(value))?;
            let (captured, outside) = layout.captures.into_iter().map(|(name, outside, _)| (name, outside)).unzip();
            let parameters = parameters.into_iter().map(|word| word.text).collect();
            Body::Rule(Rc::new(RuleForm { code, span: value.span, parameters, captured }), outside)
        };
        Ok(Op::Define(Box::new(Definition { function, fixed, bare, body })))
    }

    fn function(
        &mut self,
        parameters: &[Word],
        locals: &[Word],
        body: impl FnOnce(&mut Self) -> Result<Node>,
    ) -> Result<(Code, Layout)> {
        if self.scopes.depth() > MAX_NESTING {
            return fail("this passes the limit of 10,000 levels of nesting");
        }
        let (outer, mark, mut names) = (self.context, self.scopes.mark(), HashSet::new());
        self.context = Context { in_function: true, in_loop: false, ..outer };
        self.scopes.enter();
        for word in parameters.iter().chain(locals) {
            if !names.insert(&word.text) {
                return mistake(format!("`{}` is declared twice", word.text), word.span);
            }
            self.scopes.declare(&word.text, false);
        }
        let mut body = body(self)?;
        drop_last_returns(&mut body);
        self.scopes.release(mark);
        let layout = self.scopes.leave();
        self.context = outer;
        Ok((self.code(body, parameters.len(), &layout), layout))
    }

    fn closure(&mut self, (code, layout): (Code, Layout), remember: bool, span: Span) -> Op {
        let name = self.interpreter.globals.hidden("proc");
        let (captured, outside) = layout.captures.into_iter().map(|(name, outside, _)| (name, outside)).unzip();
        let form =
            ClosureForm::new(self.interpreter.closures.len(), Excerpt { source: self.source.clone(), span }, captured);
        self.interpreter.closures.push(Rc::new(Procedure { code, name, remember }));
        Op::Closure(Rc::new(form), outside)
    }

    pub fn arrow(&mut self, parameters: &Expr, body: &Expr, span: Span) -> Result<Op> {
        let listed =
            if let Kind::Parentheses(listed) = &parameters.kind { listed } else { std::slice::from_ref(parameters) };
        let word = |expr: &Expr| match &expr.kind {
            Kind::Name(name) => Ok(Word { text: name.clone(), span: expr.span }),
            _ => not_a_name(expr, self, "before `->` come plain names, as in n -> e or (a,b) -> e"),
        };
        let parameters = listed.iter().map(word).collect::<Result<Vec<_>>>()?;
        let function = self.function(&parameters, &[], |resolver| resolver.node(body))?;
        Ok(self.closure(function, false, span))
    }

    pub fn procedure(&mut self, procedure: &Proc, span: Span) -> Result<Op> {
        let function =
            self.function(&procedure.parameters, &procedure.locals, |resolver| resolver.block(&procedure.body, span))?;
        Ok(self.closure(function, procedure.remember, span))
    }
}

pub(super) fn not_a_name<T>(expr: &Expr, resolver: &Resolver, otherwise: &str) -> Result<T> {
    let text = resolver.source.quote(expr.span);
    match downs_in(&text) {
        Some(_) => mistake(format!("`{text}` is a number of downs, so it cannot be a name; choose another"), expr.span),
        None => mistake(otherwise, expr.span),
    }
}

/// A `return` that is the last thing a function does is only its value. Without it, `literally` can follow the value.
fn drop_last_returns(body: &mut Node) {
    let mut pending = vec![body];
    while let Some(node) = pending.pop() {
        if let Op::Return(value) = &mut node.op {
            *node = std::mem::replace(value, Node { op: Op::Constant(Value::Nothing), span: node.span });
        }
        match &mut node.op {
            Op::Block(_, last) => pending.push(last),
            Op::If(branches, otherwise) => {
                pending.extend(branches.iter_mut().map(|[_, branch]| branch).chain([&mut **otherwise]))
            }
            _ => {}
        }
    }
}

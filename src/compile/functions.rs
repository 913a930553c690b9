//! Resolves calls, and what is called: rules, base cases, closures and procedures. Also other assignments.

use super::code::{CallSite, Code, Definition, Meaning, Node, Op, Target};
use super::loops::is_range;
use super::{Context, Resolver, mistake};
use crate::syntax::ast::{Binary, Expr, Kind, Proc, Word};
use crate::syntax::{MAX_NESTING, Span};
use crate::value::{Result, fail};
use hashbrown::HashSet;
use std::rc::Rc;

impl Resolver<'_> {
    pub fn call(&mut self, callee: &Expr, arguments: &[Expr]) -> Result<Op> {
        let callee = self.node(callee)?;
        let arguments = match arguments.iter().find(|argument| is_range(argument)) {
            Some(range)
                if let Op::Global(slot) = callee.op
                    && let options = self.environment.named_parameters(slot)
                    && !options.is_empty() =>
            {
                self.with_options(arguments, &options, range.span)?
            }
            Some(_) if matches!(arguments[0].kind, Kind::Binary(Binary::Equals, _)) => {
                arguments.iter().map(|argument| self.named(argument)).collect::<Result<_>>()?
            }
            Some(range) => vec![Node { op: Op::Ranged(self.sequence(arguments)?), span: range.span }],
            None => self.nodes(arguments)?,
        };
        Ok(Op::Call(Rc::new(CallSite { callee, arguments })))
    }

    /// The arguments of a built-in that has `options`. Any other range among them makes a table of the rest.
    fn with_options(&mut self, arguments: &[Expr], options: &[&str], span: Span) -> Result<Vec<Node>> {
        let is_option = |argument: &&Expr| {
            matches!(&argument.kind, Kind::Binary(Binary::Equals, pair)
                if matches!(&pair.0.kind, Kind::Name(name) if options.contains(&&**name)))
        };
        let (named, others): (Vec<_>, Vec<_>) = arguments.iter().partition(is_option);
        let mut nodes = match others.iter().find(|argument| is_range(argument)).map(|range| &range.kind) {
            None => others.into_iter().map(|argument| self.node(argument)).collect::<Result<_>>()?,
            Some(Kind::Binary(_, pair)) if !matches!(pair.1.kind, Kind::Text(_)) => {
                let columns = [&pair.0].into_iter().chain(others.iter().copied()).cloned().collect();
                vec![self.node(&Expr { kind: Kind::Tabulate(columns), span })?]
            }
            Some(_) => return mistake(format!("the arguments with names are {}", options.join(", ")), span),
        };
        for option in named {
            nodes.push(self.named(option)?);
        }
        Ok(nodes)
    }

    fn named(&mut self, argument: &Expr) -> Result<Node> {
        match &argument.kind {
            Kind::Binary(Binary::Equals, pair) if let Kind::Name(name) = &pair.0.kind => {
                Ok(Node { op: Op::Named(name.clone(), Box::new(self.node(&pair.1)?)), span: argument.span })
            }
            _ => self.node(argument),
        }
    }

    /// Catches `G.Mean` and `G.Cool(1)`, which is how the current CGSuite calls them.
    pub fn unless_method(&mut self, product: Node, left: &Expr, right: &Expr) -> Op {
        let (callee, arguments) = match &right.kind {
            Kind::Call(callee, arguments) => (&**callee, Some(arguments)),
            _ => (right, None),
        };
        if let Kind::Name(name) = &callee.kind
            && let Target::Global(slot) = self.target(name)
            && let Some(least) = self.environment.least_arguments(slot)
            && least > 0
            && arguments.is_none_or(|arguments| arguments.len() + 1 == least)
        {
            let all: Vec<String> = [left]
                .into_iter()
                .chain(arguments.into_iter().flatten())
                .map(|argument| self.source.quote(argument.span))
                .collect();
            return Op::Misread(
                slot,
                Box::new((format!("{}: write {name}({})", super::NO_METHODS, all.join(",")), product)),
            );
        }
        product.into_op()
    }

    pub fn assignment(&mut self, target: &Expr, value: &Expr) -> Result<Op> {
        match &target.kind {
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
            _ => {
                let binder =
                    self.binder(target, false, "only a name, a call f(…) or an item L[i] can be given a value")?;
                Ok(Op::Assign(binder, Box::new(self.node(value)?)))
            }
        }
    }

    fn definition(&mut self, function: u32, arguments: &[Expr], value: &Expr) -> Result<Op> {
        let (mut fixed, mut parameters, mut bare) = (Vec::new(), Vec::new(), Vec::new());
        for argument in arguments {
            match &argument.kind {
                Kind::Pattern(name) => parameters.push(Word { text: name.clone(), span: argument.span }),
                Kind::Name(name)
                    if !self.context.in_block
                        && !name.starts_with('@')
                        && let Target::Global(slot) = self.target(name) =>
                {
                    bare.push((slot, argument.span))
                }
                _ => {}
            }
            fixed.push(if matches!(argument.kind, Kind::Pattern(_)) { None } else { Some(self.node(argument)?) });
        }
        let meaning = if parameters.is_empty() {
            Meaning::BaseCase(self.node(value)?)
        } else {
            Meaning::Rule(self.function(&parameters, &[], value.span, |resolver| resolver.node(value))?.into())
        };
        Ok(Op::Define(Box::new(Definition { function, fixed, bare, meaning })))
    }

    fn function(
        &mut self,
        parameters: &[Word],
        locals: &[Word],
        span: Span,
        body: impl FnOnce(&mut Self) -> Result<Node>,
    ) -> Result<Code> {
        if self.scopes.depth() > MAX_NESTING {
            return fail("this passes the limit of 10,000 levels of nesting");
        }
        let (outer, mark, mut names) = (self.context, self.scopes.mark(), HashSet::new());
        self.context = Context {
            in_function: true,
            in_block: outer.in_block,
            outer_labels: self.labels.len(),
            ..Context::default()
        };
        self.scopes.enter();
        for word in parameters.iter().chain(locals) {
            if !names.insert(&word.text) {
                return mistake(format!("`{}` is declared twice", word.text), word.span);
            }
            self.scopes.declare(&word.text);
        }
        let mut body = body(self)?;
        drop_last_returns(&mut body);
        self.scopes.release(mark);
        self.context = outer;
        Ok(self.finish(body, parameters.iter().map(|word| word.text.clone()).collect(), span))
    }

    pub fn arrow(&mut self, parameters: &Expr, body: &Expr, span: Span) -> Result<Op> {
        let listed =
            if let Kind::Parentheses(listed) = &parameters.kind { listed } else { std::slice::from_ref(parameters) };
        // A parameter that is taken apart goes by its place, which no name can spell.
        let word = |(place, expr): (usize, &Expr)| Word {
            text: if let Kind::Name(name) = &expr.kind { name.clone() } else { place.to_string().into() },
            span: expr.span,
        };
        let code = self.function(&Vec::from_iter(listed.iter().enumerate().map(word)), &[], span, |resolver| {
            let mut bindings = Vec::new();
            for (slot, expr) in listed.iter().enumerate().filter(|(_, expr)| !matches!(expr.kind, Kind::Name(_))) {
                let binder = resolver.binder(expr, true, "before `->` come plain names, as in n -> e or (a,b) -> e")?;
                bindings.push((binder, Node { op: Op::Local(slot), span: expr.span }));
            }
            let body = resolver.node(body)?;
            Ok(if bindings.is_empty() { body } else { Node { op: Op::Let(bindings, Box::new(body)), span } })
        })?;
        Ok(Op::Closure(code.into()))
    }

    pub fn procedure(&mut self, procedure: &Proc, span: Span) -> Result<Op> {
        let Proc { parameters, locals, remember, body } = procedure;
        let code = self.function(parameters, locals, span, |resolver| resolver.block(body, span))?;
        Ok(Op::Closure(Rc::new(Code { remember: *remember, ..code })))
    }
}

/// A `return` that is the last thing a function does is only its value.
fn drop_last_returns(body: &mut Node) {
    let mut pending = vec![body];
    while let Some(node) = pending.pop() {
        if let Op::Return(value) = &mut node.op {
            *node = std::mem::replace(value, Node::nothing(node.span));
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

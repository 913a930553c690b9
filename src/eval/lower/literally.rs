//! Nodes that are used as parts of a position. Sums, braces, lists and calls are kept as written; all else is a value.

use super::items::Stream;
use super::operators::terms_of;
use super::{Lowered, Lowerer, lowered};
use crate::compile::code::{Binder, Node, Op, Target};
use crate::compile::{Effect, Mentions};
use crate::eval::reach::Reach;
use crate::eval::unwind::Run;
use crate::eval::{Arguments, Builtin, Interpreter, Takes};
use crate::kernel::Side;
use crate::play::PASS;
use crate::syntax::{Span, abridged};
use crate::value::{Part, Position, Result, Value, Written};
use hashbrown::{HashMap, HashSet};
use std::cell::Cell;
use std::rc::Rc;

fn local(node: &Node) -> Option<usize> {
    if let Op::Local(slot) = node.op { Some(slot) } else { None }
}

fn placeholder(label: Rc<str>) -> Value {
    Written::Canonical(Position::of(Part::Label(label))).into()
}

/// The slots of a binder, if all its variables are local.
fn locals(binder: &Binder) -> Option<Vec<usize>> {
    binder
        .targets()
        .into_iter()
        .map(|target| if let Target::Local(slot) = target { Some(slot) } else { None })
        .collect()
}

impl Lowerer<'_> {
    /// The nodes inside `node` that are taken literally if it is.
    fn literal_parts<'n>(&self, node: &'n Node) -> Vec<&'n Node> {
        match &node.op {
            Op::Add(..)
            | Op::LongSum(..)
            | Op::Negate(_)
            | Op::Labelled(..)
            | Op::Braces(_)
            | Op::Switch(_)
            | Op::List(_)
            | Op::Literally(_) => node.children(),
            Op::Seq(sequence) => vec![&sequence.body],
            Op::Let(_, last) | Op::Block(_, last) => vec![last],
            Op::If(branches, otherwise) => branches.iter().map(|[_, branch]| branch).chain([&**otherwise]).collect(),
            Op::Index(list, _) if local(list).is_some() => vec![list],
            Op::Call(site)
                if self.builtin_of(site).is_some_and(|(_, builtin)| {
                    matches!(builtin.takes, Takes::Terms | Takes::Lists | Takes::Pieces | Takes::Options)
                }) =>
            {
                site.arguments.iter().collect()
            }
            _ => Vec::new(),
        }
    }

    /// Marks the locals whose values flow into `roots`. Unless it is a whole body, `region` has only those that it declares.
    fn mark_formal<'n>(&mut self, region: &'n Node, mut pending: Vec<&'n Node>, is_body: bool) {
        // What each local is given, and the locals that are given it together.
        let (mut sources, mut declared) = (HashMap::<usize, Vec<(Vec<usize>, Option<&Node>)>>::new(), HashSet::new());
        for node in region.descendants() {
            for (binder, value) in node.bindings() {
                let slots = locals(binder).unwrap_or_default();
                if is_body || !matches!(node.op, Op::Assign(..) | Op::Loop(_)) {
                    declared.extend(slots.iter().copied());
                }
                if matches!(node.op, Op::Assign(..) | Op::Let(..)) {
                    Rc::make_mut(&mut self.scope.assigned).extend(slots.iter().copied());
                }
                // Such a variable's value is shown, or goes to a global.
                let is_plain = slots.is_empty() || matches!(node.op, Op::Tabulate(_) | Op::Ranged(_));
                slots.iter().for_each(|&slot| {
                    sources.entry(slot).or_default().push((slots.clone(), value.filter(|_| !is_plain)))
                });
            }
            if let Op::Call(site) = &node.op
                && let [list, added] = &site.arguments[..]
                && self.builtin_of(site).is_some_and(|(_, builtin)| builtin.effect == Effect::Appends)
            {
                local(list)
                    .into_iter()
                    .for_each(|slot| sources.entry(slot).or_default().push((Vec::new(), Some(added))));
            }
        }
        let (mut slots, mut formal) = (Vec::new(), HashSet::new());
        while !pending.is_empty() || !slots.is_empty() {
            if let Some(node) = pending.pop() {
                slots.extend(local(node));
                pending.extend(self.literal_parts(node));
            } else if let Some(slot) = slots.pop().filter(|slot| declared.contains(slot) && formal.insert(*slot)) {
                for (together, value) in sources.remove(&slot).unwrap_or_default() {
                    slots.extend(together);
                    pending.extend(value);
                }
            }
        }
        Rc::make_mut(&mut self.scope.formal).extend(formal);
    }

    pub(super) fn literal_body(&mut self, body: &Node) -> Lowered<Value> {
        let returned =
            body.descendants().filter_map(|node| if let Op::Return(value) = &node.op { Some(&**value) } else { None });
        self.mark_formal(body, returned.chain([body]).collect(), true);
        self.scope.returns_literally = true;
        self.literal(body)
    }

    /// `literally(node)`.
    pub(super) fn position(&mut self, node: &Node) -> Lowered<Value> {
        self.spelled(node, Interpreter::spelled_out)
    }

    /// What `spell` makes of `node` as written.
    pub(super) fn spelled(
        &mut self,
        node: &Node,
        spell: fn(&mut Interpreter, &Value) -> Result<Value>,
    ) -> Lowered<Value> {
        self.mark_formal(node, vec![node], false);
        let declared: HashSet<usize> = node
            .descendants()
            .filter(|node| matches!(node.op, Op::Let(..)))
            .flat_map(|node| node.bindings())
            .filter_map(|(binder, _)| locals(binder))
            .flatten()
            .collect();
        let mentions = Mentions::of(node, |slot| declared.contains(&slot), &|slot| self.globals.effect_of(slot));
        let (written, span, reach) = (self.literal(node), node.span, Cell::new(None::<Rc<Reach>>));
        lowered(move |calc, frame| {
            let known = reach.take().filter(|reach| calc.is_current(&reach.stamp));
            let known = known.map_or_else(|| calc.at(span, |calc| calc.survey(&mentions, &[])), Ok)?;
            reach.set(Some(known.clone()));
            calc.with_volatile(&known.volatile, |calc| {
                written(calc, frame).and_then(|written| calc.at(span, |calc| spell(calc, &written)))
            })
        })
    }

    pub(super) fn literal(&mut self, node: &Node) -> Lowered<Value> {
        self.guarded(node.span, |this| {
            this.control(node, Self::literal).unwrap_or_else(|| {
                let written = this.written(node);
                this.marked(node, written)
            })
        })
    }

    fn written(&mut self, node: &Node) -> Lowered<Value> {
        let span = node.span;
        match &node.op {
            &Op::Local(slot) => Self::local(node, slot),
            Op::Literally(inner) => self.literal(inner),
            Op::Call(site) => self.call(site, span, true),
            Op::Add(..) | Op::LongSum(..) => {
                let (first, terms) = terms_of(node);
                self.sum([(Side::Left, first)].into_iter().chain(terms.iter().map(|term| (term.0, term.1))), span)
            }
            Op::Negate(term) => self.sum([(Side::Right, &**term)].into_iter(), span),
            Op::Braces(sides) => {
                let [left, right] = sides.each_ref().map(|side| self.written_options(side));
                lowered(move |calc, frame| Ok(Written::Braces([left(calc, frame)?, right(calc, frame)?]).into()))
            }
            Op::Labelled(label, braces) => {
                let (label, braces) = (label.clone(), self.literal(braces));
                lowered(move |calc, frame| {
                    // Where the user has hidden `pass`, these are plain braces.
                    let (is_hidden, braces) =
                        (*label == *PASS && calc.globals.find(PASS).is_some(), braces(calc, frame)?);
                    Ok(if is_hidden { braces } else { Written::Labelled(label.clone(), braces).into() })
                })
            }
            Op::Label(label) => {
                let label = label.clone();
                lowered(move |_, _| Ok(placeholder(label.clone())))
            }
            Op::MaybeLabel(global) if let Op::Global(slot) = global.op => {
                let value = self.value(global);
                lowered(move |calc, frame| match &calc.globals[slot] {
                    global if global.is_bound() => value(calc, frame),
                    global if *global.name.text == *PASS => {
                        calc.at(span, |calc| calc.note_read(slot)).map(|()| placeholder(PASS.into()))
                    }
                    global if global.builtin.is_some() => value(calc, frame),
                    global => {
                        let name = abridged(&global.name.text);
                        Err(calc.refuse(
                            &format!("`{name}` is not defined, and is not the label of any braces around it"),
                            span,
                        ))
                    }
                })
            }
            Op::Switch(options) => {
                let options = self.written_options(options);
                lowered(move |calc, frame| Ok(Written::Switch(options(calc, frame)?).into()))
            }
            Op::Up(up) => {
                let copies = up.0.clone();
                self.unary(node, &up.1, move |calc, d| calc.copies_of_up(&copies, &d))
            }
            Op::Product(pair) if let Op::Up(up) = &pair[1].op => {
                let (copies, factor, d) = (up.0.clone(), self.operand(&pair[0]), self.operand(&up.1));
                lowered(move |calc, frame| {
                    let (factor, d) = (factor.get(calc, frame)?, d.get(calc, frame)?);
                    calc.at(span, |calc| match factor.as_integer() {
                        Some(factor) => calc.copies_of_up(&(factor * &copies), &d),
                        None => calc
                            .copies_of_up(&copies, &d)
                            .and_then(|unit| calc.force(&unit))
                            .and_then(|unit| calc.product(&factor, &unit)),
                    })
                })
            }
            Op::Items(items) => {
                let items = items.clone();
                lowered(move |_, _| Ok(Value::form_list(items.to_vec())))
            }
            Op::List(_) | Op::Seq(_) => {
                let items: Stream<Value> = self.written_items(node);
                lowered(move |calc, frame| {
                    let mut all = Vec::new();
                    items(calc, frame, &mut all).map(|()| Value::form_list(all))
                })
            }
            Op::Index(list, indices) if local(list).is_some_and(|slot| self.scope.formal.contains(&slot)) => {
                let (list, indices) =
                    (self.literal(list), Vec::from_iter(indices.iter().map(|index| self.operand(index))));
                lowered(move |calc, frame| {
                    let list = list(calc, frame)?;
                    let indices = indices.iter().map(|index| index.get(calc, frame)).collect::<Run<Vec<_>>>()?;
                    calc.at(span, |calc| calc.item_as_written(&list, &indices))
                })
            }
            _ => self.value(node),
        }
    }

    fn sum<'n>(&mut self, terms: impl Iterator<Item = (Side, &'n Node)>, span: Span) -> Lowered<Value> {
        let terms: Vec<_> = terms.map(|(side, term)| (side, self.literal(term))).collect();
        lowered(move |calc, frame| {
            calc.at(span, |calc| calc.budget().steps(terms.len()))?;
            let terms = terms.iter().map(|(side, term)| Ok((*side, term(calc, frame)?))).collect::<Run<_>>()?;
            calc.at(span, |calc| calc.sum_as_written(terms))
        })
    }

    /// The call of a built-in that can work on lists and terms as written, where it is given any.
    pub(super) fn call_as_written(
        &mut self,
        builtin: &'static Builtin,
        arguments: &[Node],
        span: Span,
        literally: bool,
    ) -> Option<Lowered<Value>> {
        let is_formal = arguments.first().and_then(local).is_some_and(|slot| self.scope.formal.contains(&slot));
        let work: fn(&mut Interpreter, &'static Builtin, &[Value]) -> Result<Option<Value>> =
            match (builtin.takes, builtin.name()) {
                (Takes::Terms, _) if literally => sum_of,
                (Takes::Lists | Takes::Pieces, _) if literally => rearranged,
                (_, "Length") if is_formal => {
                    |calc, _, arguments| Ok(calc.written_length(&arguments[0])?.map(Value::from))
                }
                (_, "Add") if is_formal => |calc, _, arguments| {
                    Ok(calc.extend_as_written(&arguments[0], &arguments[1..])?.then_some(Value::Nothing))
                },
                (_, "Append") if is_formal => |calc, _, arguments| {
                    let Some(_) = calc.written_length(&arguments[1])? else { return Ok(None) };
                    let added = calc.items_as_written(&arguments[1], "")?;
                    Ok(calc.extend_as_written(&arguments[0], &added)?.then_some(Value::Nothing))
                },
                _ => return None,
            };
        let arguments: Vec<_> = arguments.iter().map(|argument| (self.literal(argument), argument.span)).collect();
        Some(lowered(move |calc, frame| {
            let arguments = arguments
                .iter()
                .map(|(argument, span)| argument(calc, frame).and_then(|value| calc.some(value, *span)));
            let arguments = arguments.collect::<Run<Vec<_>>>()?;
            calc.at(span, |calc| match work(calc, builtin, &arguments)? {
                Some(result) => Ok(result),
                None => {
                    let plain = arguments.iter().map(|argument| calc.force(argument)).collect::<Result<Vec<_>>>()?;
                    (builtin.run)(calc, &Arguments::new(builtin, &Vec::from_iter(&plain)))
                }
            })
        }))
    }
}

/// The items of `value`, if it is a list, whether as written or plain.
fn listed(calc: &mut Interpreter, value: &Value) -> Result<Option<Value>> {
    match calc.other_than_game(value)? {
        Some(list @ Value::Form(_)) => Ok(Some(Value::list(calc.items_as_written(&list, "")?.to_vec()))),
        other => Ok(other.filter(|other| matches!(other, Value::List(_)))),
    }
}

fn sum_of(calc: &mut Interpreter, _: &'static Builtin, arguments: &[Value]) -> Result<Option<Value>> {
    let list = if let [only] = arguments { listed(calc, only)? } else { None };
    let items = list.map(|list| calc.items(&list, "")).transpose()?;
    let terms = items.as_ref().map_or(arguments, |items| items);
    let may_be_games = terms.iter().all(|term| term.is_game() || matches!(term, Value::Form(_)));
    may_be_games.then(|| calc.sum_as_written(terms.iter().map(|term| (Side::Left, term.clone())).collect())).transpose()
}

/// Such a built-in does not look at the items, so it can be given them as written.
fn rearranged(calc: &mut Interpreter, builtin: &'static Builtin, arguments: &[Value]) -> Result<Option<Value>> {
    let lists = arguments.iter().map(|argument| listed(calc, argument)).collect::<Result<Option<Vec<_>>>>()?;
    let Some(lists) = lists else { return Ok(None) };
    let result = (builtin.run)(calc, &Arguments::new(builtin, &Vec::from_iter(&lists)))?;
    Ok(Some(Value::form_list(calc.items(&result, "")?.to_vec())))
}

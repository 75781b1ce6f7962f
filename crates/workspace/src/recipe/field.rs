//! The parts of a recipe that serve work in the field: a card's actions, and the briefing.

use docket_protocol::{Action, Arguments, BriefingPlan, Conditions, Lookup, PartList, PartsPlan};

use super::pairs;
use crate::node::{Checked, Node, at_most};
use crate::problems::Fault;

const MAX_ENTRIES: usize = 10;

pub fn actions(list: &Node) -> Checked<Vec<Action>> {
    let mut actions: Vec<Action> = Vec::new();
    for node in few(list, "actions")? {
        node.only(&["label", "set", "append", "when", "note"])?;
        let action = Action {
            label: node.required("label", Node::text)?,
            set: values(node, "set")?,
            append: node.optional("append", Node::text)?,
            when: conditions(node, "when")?,
            note: node.optional("note", Node::text)?,
        };
        if action.set.is_empty() && action.append.is_none() {
            return Err(node.flaw(Fault::Missing("set")));
        }
        if actions.iter().any(|earlier| earlier.label == action.label) {
            return Err(node.flaw(Fault::Repeated(action.label)));
        }
        actions.push(action);
    }
    Ok(actions)
}

pub fn briefing(node: &Node) -> Checked<BriefingPlan> {
    node.only(&["example", "list", "each", "key", "when", "rank", "due", "parts", "procedures", "also"])?;
    let plan = BriefingPlan {
        example: node.optional("example", Node::text)?,
        list: node.required("list", lookup)?,
        each: node.required("each", Node::text)?,
        key: pairs(node, "key")?,
        when: conditions(node, "when")?,
        rank: conditions(node, "rank")?,
        due: node.optional("due", Node::text)?,
        parts: node.optional("parts", parts)?,
        procedures: node.optional("procedures", lookup)?,
        also: node.optional("also", |list| few(list, "also")?.iter().map(lookup).collect())?.unwrap_or_default(),
    };
    if plan.key.is_empty() { Err(node.flaw(Fault::Missing("key"))) } else { Ok(plan) }
}

pub fn lookup(node: &Node) -> Checked<Lookup> {
    node.only(&["label", "read", "with"])?;
    Ok(Lookup {
        label: node.required("label", Node::text)?,
        read: node.required("read", Node::text)?,
        with: values(node, "with")?,
    })
}

fn parts(node: &Node) -> Checked<PartsPlan> {
    node.only(&["needed", "stock", "found"])?;
    Ok(PartsPlan {
        needed: node.required("needed", part_list)?,
        stock: node.required("stock", lookup)?,
        found: node.required("found", part_list)?,
    })
}

fn part_list(node: &Node) -> Checked<PartList> {
    node.only(&["each", "id", "quantity", "name"])?;
    Ok(PartList {
        each: node.required("each", Node::text)?,
        id: node.required("id", Node::text)?,
        quantity: node.required("quantity", Node::text)?,
        name: node.optional("name", Node::text)?,
    })
}

fn few<'a>(list: &'a Node, key: &'static str) -> Checked<&'a [Node]> {
    at_most(list.items(), key, MAX_ENTRIES)
}

fn values(node: &Node, key: &str) -> Checked<Arguments> {
    Ok(node.optional(key, Node::members)?.unwrap_or_default().iter().map(|it| (it.key.clone(), it.json())).collect())
}

fn conditions(node: &Node, key: &str) -> Checked<Conditions> {
    let condition = |member: &Node| -> Checked<(String, Vec<String>)> {
        Ok((member.key.trim().to_owned(), member.items().iter().map(Node::verbatim).collect::<Checked<_>>()?))
    };
    node.optional(key, Node::members)?.unwrap_or_default().iter().map(condition).collect()
}

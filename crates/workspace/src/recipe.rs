//! Reads one recipe. A faulty one is left out whole: half a recipe would check or undo the wrong thing.

mod field;

use std::collections::BTreeMap;

use docket_protocol::{Listing, Lookup, Parent, Recipe, RecipeKind};

use crate::address;
use crate::node::{Checked, Node, at_most};
use crate::problems::Fault;

const KINDS: [(&str, RecipeKind); 3] =
    [("update", RecipeKind::Update), ("create", RecipeKind::Create), ("delete", RecipeKind::Delete)];
#[rustfmt::skip]
const KEYS: [&str; 21] = [
    "tools", "kind", "read", "key", "made", "values", "fields", "name", "show", "watch", "clear", "delete", "note",
    "everywhere", "source", "parent", "ids", "link", "card", "actions", "briefing",
];
const LISTING_KEYS: [&str; 6] = ["read", "with", "each", "gives", "also", "label"];
const MAX_LISTINGS: usize = 10;

pub fn parse(node: &Node) -> Checked<Recipe> {
    node.only(&KEYS)?;
    let recipe = Recipe {
        tools: node.required("tools", names)?,
        kind: node.optional("kind", |node| node.choice(&KINDS))?.unwrap_or_default(),
        read: node.required("read", Node::text)?,
        key: pairs(node, "key")?,
        made: pairs(node, "made")?,
        values: node.optional("values", Node::text)?,
        fields: node.optional("fields", Node::text)?,
        name: node.optional("name", names)?.unwrap_or_default(),
        show: pairs(node, "show")?,
        watch: pairs(node, "watch")?,
        clear: node.member("clear")?.map(Node::json),
        delete: node.optional("delete", Node::text)?,
        source: pairs(node, "source")?,
        parent: node.optional("parent", parent)?,
        ids: node.optional("ids", ids)?.unwrap_or_default(),
        note: node.optional("note", Node::text)?,
        everywhere: node.optional("everywhere", listings)?.unwrap_or_default(),
        link: node.optional("link", link)?,
        card: node.optional("card", names)?.unwrap_or_default(),
        actions: node.optional("actions", field::actions)?.unwrap_or_default(),
        briefing: node.optional("briefing", field::briefing)?.map(Box::new),
    };
    check_sense(node, &recipe).map(|()| recipe)
}

fn check_sense(node: &Node, recipe: &Recipe) -> Checked<()> {
    let refuse = |key, fault| Err(node.get(key)?.unwrap_or(node).flaw(fault));
    let (creates, updates) = (recipe.kind == RecipeKind::Create, recipe.kind == RecipeKind::Update);
    let is_key = |listing: &Listing| recipe.key.values().any(|key| *key == listing.gives);
    match () {
        () if recipe.tools.is_empty() => refuse("tools", Fault::Missing("tools")),
        () if recipe.tools.contains(&recipe.read) => refuse("read", Fault::ReadsWithWrite),
        () if !creates && !recipe.made.is_empty() => refuse("made", Fault::OnlyForKind("made", "create")),
        () if !creates && recipe.delete.is_some() => refuse("delete", Fault::OnlyForKind("delete", "create")),
        () if !creates && recipe.parent.is_some() => refuse("parent", Fault::OnlyForKind("parent", "create")),
        () if !updates && !recipe.source.is_empty() => refuse("source", Fault::OnlyForKind("source", "update")),
        () if recipe.key.is_empty() && recipe.made.is_empty() => {
            refuse("key", Fault::Missing(if creates { "made" } else { "key" }))
        }
        () if !updates && !recipe.actions.is_empty() => refuse("actions", Fault::OnlyForKind("actions", "update")),
        () if !updates && recipe.briefing.is_some() => refuse("briefing", Fault::OnlyForKind("briefing", "update")),
        () if recipe.everywhere.is_empty() => Ok(()),
        () if !updates => refuse("everywhere", Fault::OnlyForKind("everywhere", "update")),
        () if !recipe.everywhere.iter().any(is_key) => refuse("everywhere", Fault::GivesNoKey),
        () => Ok(()),
    }
}

/// A record's values must not be able to choose the host.
pub fn link(node: &Node) -> Checked<String> {
    let text = node.text()?;
    let host = text.split_once("://").map(|(_, rest)| rest.split(['/', '?', '#']).next().unwrap_or_default());
    match host {
        Some(host) if !host.is_empty() && !host.contains(['{', '@']) && address::parse(&text).is_some() => Ok(text),
        None if !text.contains([':', '/', '{']) => Ok(text),
        _ => Err(node.flaw(Fault::NotALink)),
    }
}

fn parent(node: &Node) -> Checked<Parent> {
    node.only(&["key", "show", "children", "named_by", "siblings"])?;
    let parent = Parent {
        key: pairs(node, "key")?,
        show: node.optional("show", Node::text)?,
        children: node.optional("children", Node::text)?,
        named_by: node.optional("named_by", Node::text)?,
        siblings: node.optional("siblings", listing)?,
    };
    match (&parent.children, &parent.named_by) {
        _ if parent.key.is_empty() => Err(node.flaw(Fault::Missing("key"))),
        (Some(_), None) => Err(node.flaw(Fault::Missing("named_by"))),
        (None, Some(_)) => Err(node.flaw(Fault::Missing("children"))),
        _ => Ok(parent),
    }
}

fn ids(node: &Node) -> Checked<BTreeMap<String, Lookup>> {
    let members = at_most(node.members()?, "ids", MAX_LISTINGS)?;
    members.iter().map(|member| Ok((member.key.trim().to_owned(), field::lookup(member)?))).collect()
}

fn listing(node: &Node) -> Checked<Listing> {
    node.only(&LISTING_KEYS)?;
    Ok(Listing {
        read: node.required("read", Node::text)?,
        with: pairs(node, "with")?,
        each: node.required("each", Node::text)?,
        gives: node.required("gives", Node::text)?,
        also: node.optional("also", Node::flag)?.unwrap_or(false),
        label: node.optional("label", Node::text)?,
    })
}

fn listings(list: &Node) -> Checked<Vec<Listing>> {
    let mut listings: Vec<Listing> = Vec::new();
    for node in at_most(list.items(), "everywhere", MAX_LISTINGS)? {
        let listing = listing(node)?;
        let mut needed = listing.with.values().chain(listing.also.then_some(&listing.gives));
        if let Some(name) = needed.find(|name| !listings.iter().any(|earlier| earlier.gives == **name)) {
            return Err(node.flaw(Fault::NotGivenYet(name.clone())));
        }
        listings.push(listing);
    }
    Ok(listings)
}

fn names(node: &Node) -> Checked<Vec<String>> {
    Ok(node.texts()?.into_iter().filter(|name| !name.is_empty()).collect())
}

fn pairs(node: &Node, key: &str) -> Checked<BTreeMap<String, String>> {
    let pair = |member: &Node| match member.text()? {
        text if text.is_empty() => Err(member.flaw(Fault::Empty(member.key.clone()))),
        text => Ok((member.key.trim().to_owned(), text)),
    };
    node.optional(key, Node::members)?.unwrap_or_default().iter().map(pair).collect()
}

//! `params`, of actions and goals alike, and the `[params]` that they share.

use goap_core::internal::{self, unknown};
use goap_core::{Kind, ObjectType, ParamId};

use super::{Reader, declaration};
use crate::document::{Data, Entry, Item};
use crate::error::{At, Mistake, Result, Span};
use crate::expression::is_identifier;
use crate::limits;

/// What a parameter can be besides an object. A declared type of the same name wins.
const VALUE_TYPES: [(&str, Kind); 5] = [
    ("bool", Kind::Bool),
    ("int", Kind::Int),
    ("float", Kind::Float),
    ("symbol", Kind::Symbol),
    ("position", Kind::Position),
];

impl Reader {
    pub fn params(&mut self, items: &[Item]) -> Result<Vec<ParamId>> {
        if let Some(extra) = items.get(limits::PARAMS) {
            return Err(extra.mistake(format!("the limit is {} parameters", limits::PARAMS)));
        }
        items.iter().map(|item| self.param(item)).collect()
    }

    pub fn shared_param(&mut self, Entry { key, key_span, item }: &Entry) -> Result<()> {
        if let Data::Table(_) = item.data {
            item.expect_keys(&[&["one_of"]])?;
        }
        let id = self.declare_param(key, key_span, item, 0)?;
        self.shared_params.insert(key.clone(), id);
        Ok(())
    }

    fn param(&mut self, item: &Item) -> Result<ParamId> {
        match &item.data {
            Data::Table(_) => {
                item.expect_keys(&[&["name", "one_of"]])?;
                self.declare_param(item.require("name")?.text()?, &item.span, item, 0)
            }
            Data::Text(text) if let Some((name, _)) = text.split_once(':') => {
                self.declare_param(name.trim(), &item.span, item, name.len() + 1)
            }
            Data::Text(name) if let Some(&id) = self.shared_params.get(name.trim()) => Ok(id),
            Data::Text(name) if !self.shared_params.is_empty() => {
                let known = self.shared_params.keys().map(String::as_str);
                Err(item.mistake(unknown("entry of `[params]`", name, known)))
            }
            _ => Err(item.mismatch("a parameter such as \"m: machine\"")),
        }
    }

    /// `range` is a table with a `one_of`, or text that spells a type from byte `from` on.
    fn declare_param(
        &mut self,
        name: &str,
        at: &Span,
        range: &Item,
        from: usize,
    ) -> Result<ParamId> {
        if !is_identifier(name) {
            return Err(Mistake::new(
                at,
                format!("an expression could not spell the name `{name}`"),
            ));
        }
        if let Some(of) = self.created_type(range, from)? {
            return Ok(self.builder.new_object_param(name, of).id());
        }
        let ((kind, absent), one_of) = if let Data::Table(_) = range.data {
            ((Kind::Symbol, false), Some(declaration::closed_list(range.require("one_of")?)?))
        } else {
            let text = range.text()?;
            let kind = self.param_kind(text[from..].trim(), text.trim_end().len());
            (kind.map_err(|mistake| mistake.in_string(&range.span))?, None)
        };
        Ok(internal::add_param(&mut self.builder, name, kind, one_of, absent))
    }

    /// The type after `new`, unless a type has that whole text for its name.
    fn created_type(&self, range: &Item, from: usize) -> Result<Option<ObjectType>> {
        let Data::Text(text) = &range.data else { return Ok(None) };
        let (spelled, end) = (text[from..].trim(), text.trim_end().len());
        match spelled.split_once(char::is_whitespace) {
            Some(("new", name)) if self.builder.find_type(spelled).is_err() => {
                let name = name.trim_start();
                let found = self.builder.find_type(name).at(&(end - name.len()..end));
                found.map(Some).map_err(|mistake| mistake.in_string(&range.span))
            }
            _ => Ok(None),
        }
    }

    pub fn max_created(&mut self, Entry { key, key_span, item }: &Entry) -> Result<()> {
        let of = self.builder.find_type(key).at(key_span)?;
        // Building the domain refuses what is out of range.
        self.builder.max_created(of, u32::try_from(item.integer()?).unwrap_or(0));
        Ok(())
    }

    /// The kind that `text`, which ends at `end`, spells, and whether it binds absent objects.
    pub(super) fn param_kind(&self, text: &str, end: usize) -> Result<(Kind, bool)> {
        let types = &internal::vocabulary(&self.builder).0.type_names;
        let (modifier, name) = match text.split_once(char::is_whitespace) {
            Some((word @ ("absent" | "set"), name)) => (word, name.trim_start()),
            _ => ("", text),
        };
        let value_type = VALUE_TYPES.iter().find(|&&(known, _)| known == name);
        match (modifier, types.get(name).copied(), value_type) {
            ("set", of @ Some(_), _) => Ok((Kind::Set(of), false)),
            (_, of @ Some(_), _) => Ok((Kind::Object(of), modifier == "absent")),
            ("set", ..) if name == declaration::ANY_TYPE => Ok((Kind::Set(None), false)),
            ("", ..) if name == declaration::ANY_TYPE => Ok((Kind::Object(None), false)),
            ("", None, Some(&(_, kind))) => Ok((kind, false)),
            _ => {
                let plain = VALUE_TYPES.iter().filter(|_| modifier.is_empty()).map(|known| known.0);
                let known = types.keys().map(|name| &**name).chain(plain);
                Err(Mistake::new(&(end - name.len()..end), unknown("type", name, known)))
            }
        }
    }
}

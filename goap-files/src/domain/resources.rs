//! `[resources.TYPE]`.

use goap_core::{Field, Kind, ObjectType, Resource, internal};

use super::Reader;
use crate::document::{Data, Entry, Item};
use crate::error::{At, Result};

impl Reader {
    pub fn resource(&mut self, Entry { key, key_span, item }: &Entry) -> Result<()> {
        item.expect_keys(&[&["capacity", "expected_wait", "holders", "waiters"]])?;
        let of = self.builder.find_type(key).at(key_span)?;
        let mut resource = match item.get("capacity") {
            Some(field @ Item { data: Data::Text(_), .. }) => {
                Resource::with_capacity_in(self.field(of, field, Kind::Int)?)
            }
            Some(places) => Resource::with_capacity(
                u32::try_from(places.integer()?)
                    .map_err(|_| places.mistake(format!("a capacity is from 0 to {}", u32::MAX)))?,
            ),
            None => Resource::with_capacity(1),
        };
        if let Some(field) = item.get("expected_wait") {
            resource = resource.expected_wait_in(self.field(of, field, Kind::Float)?);
        }
        if let Some(field) = item.get("holders") {
            resource = resource.holders_in(self.field(of, field, Kind::Int)?);
        }
        if let Some(field) = item.get("waiters") {
            resource = resource.waiters_in(self.field(of, field, Kind::Int)?);
        }
        self.builder.resource(of, resource);
        Ok(())
    }

    /// The builder's own lookup would settle inheritance again for each.
    pub(super) fn field<T>(&self, of: ObjectType, name: &Item, wanted: Kind) -> Result<Field<T>> {
        let schema = internal::vocabulary(&self.builder).0;
        let id = name.name(|name| self.fields.find(schema, of, name))?;
        let found = schema.field(id).at(&name.span)?.kind;
        if found != wanted {
            let (wanted, found) = (schema.describe(wanted), schema.describe(found));
            return Err(name.mistake(format!("this field must hold {wanted}, not {found}")));
        }
        Ok(internal::field(id))
    }
}

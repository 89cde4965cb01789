//! Declaring the companions of observed facts.

use super::DomainBuilder;
use crate::perception::SightingDef;
use crate::schema::{Declaration, FieldDef};
use crate::{Assign, Attribute, Decl, FieldId, ObjectType, Sighting, VarId};

impl DomainBuilder {
    /// Gives a [`Sighting`] of an [observed](Decl::observed) variable or field, from which you build
    /// conditions, costs, scores and effects about what the agent knows of it.
    pub fn sighting(&mut self, fact: impl Assign) -> Sighting {
        let fact = fact.expr().into_node();
        let def = self.schema.sighting_of(&fact).unwrap_or_else(|error| {
            self.record(Err(error));
            let nothing = Attribute::Clock;
            SightingDef { fact: nothing, known: nothing, seen_at: nothing }
        });
        Sighting { def, fact }
    }

    pub(super) fn accompany_var(&mut self, var: VarId, companions: [Declaration; 2]) {
        let [known, seen_at] = companions.map(|companion| {
            self.var(&companion.name.clone(), Decl::from_declaration(companion)).into()
        });
        self.schema.sightings.push(SightingDef { fact: Attribute::Var(var), known, seen_at });
    }

    /// Types that share a field share its companions too.
    pub(super) fn accompany_field(
        &mut self,
        owner: ObjectType,
        field: FieldId,
        companions: [Declaration; 2],
    ) {
        let (schema, fact) = (&mut self.schema, Attribute::Field(field));
        let def = schema.sighting_with(fact).unwrap_or_else(|| {
            let [known, seen_at] = companions.each_ref().map(|it| {
                schema.fields.push(FieldDef { name: it.name.clone(), kind: it.kind });
                Attribute::Field(FieldId::new(schema.tag, schema.fields.len() - 1))
            });
            let def = SightingDef { fact, known, seen_at };
            schema.sightings.push(def);
            def
        });
        for (attribute, companion) in [def.known, def.seen_at].into_iter().zip(companions) {
            if let (Attribute::Field(id), Some(def)) = (attribute, self.type_mut(owner)) {
                def.declared.push((id, companion));
            }
        }
    }
}

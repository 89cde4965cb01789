//! Reading actions and goals back.

use goap_core::reflect::*;
use goap_core::*;

fn listed(footprint: &Footprint) -> Vec<Attribute> {
    footprint.attributes().unwrap().collect()
}

#[test]
fn a_comparison_comes_in_one_form_however_it_was_written() -> Result<()> {
    let mut d = Domain::builder();
    let (ammo, spare, armed) = (d.var("ammo", 0), d.var("spare", 0), d.var("armed", false));
    let three = || IntoExpr::<i64>::into_expr(3);
    let cases = [
        (ammo.above(3), Some(("ammo", Relation::Above, Value::Int(3)))),
        (three().above(ammo), Some(("ammo", Relation::Below, Value::Int(3)))),
        (!three().above(ammo), Some(("ammo", Relation::AtLeast, Value::Int(3)))),
        (!ammo.is(3), Some(("ammo", Relation::IsNot, Value::Int(3)))),
        (armed.expr(), Some(("armed", Relation::Is, Value::Bool(true)))),
        (!armed, Some(("armed", Relation::Is, Value::Bool(false)))),
        (armed.is_not(false), Some(("armed", Relation::Is, Value::Bool(true)))),
        (now().at_most(2.0), Some(("now", Relation::AtMost, Value::Float(2.0)))),
        (ammo.above(spare), None),
        ((ammo + spare).above(3), None),
        (armed.or(ammo.is(3)), None),
    ];
    let world = d.build()?.world();
    for (condition, expected) in cases {
        let goal = Goal::new(condition);
        let found = GoalInfo::new(&goal, &world)?.wants().find_map(Formula::comparison);
        let found =
            found.map(|it| (it.subject.describe(&world, goal.args()), it.relation, it.value));
        assert_eq!(found, expected.map(|(text, relation, value)| (text.into(), relation, value)));
    }
    Ok(())
}

#[test]
fn an_action_gives_its_structure_and_works_out_with_a_steps_arguments() -> Result<()> {
    let mut d = Domain::builder();
    let lamp = d.object_type("lamp", []);
    let (lit, fuel) = (d.field(lamp, "lit", false), d.field(lamp, "fuel", 4));
    let (oil, held) = (d.var("oil", 10), d.var("held", Decl::reference(lamp)));
    let (hall, porch, l) = (d.object("hall", lamp), d.object("porch", lamp), d.param("l", lamp));
    d.set((porch, lit), true);
    let light = d
        .action("light")
        .param(l)
        .requires((!l.field(lit)).or(oil.above(20)))
        .holds(any(lamp, |other| other.field(lit)))
        .effect(Effect::for_each(lamp, |each| oil.decrease(each.field(fuel)).when(each.field(lit))))
        .effect(held.field(lit).set(true))
        .cost(l.field(fuel) * 2)
        .id();
    let domain = d.build()?;
    let (world, light) = (domain.world(), ActionInfo::new(&domain, light)?);

    let params = Vec::from_iter(light.params().map(|it| (it.name, it.kind, it.is_absent)));
    assert_eq!(params, [("l", Kind::Object(Some(lamp)), false)]);
    assert_eq!(light.steps(&world, &Goal::default(), 1), None);
    let steps = light.steps(&world, &Goal::default(), 2).unwrap();
    let (args, required) = (steps[0].args(), light.requires().next().unwrap());
    let truths = [0, 1].map(|index| required.is_true(&world, steps[index].args(), &()));
    assert_eq!(truths, [Ok(true), Ok(false)]);

    let Shape::Or(options) = required.shape() else { panic!() };
    let Shape::Not(is_lit) = options[0].shape() else { panic!() };
    assert_eq!(is_lit.place(&world, args, &())?, Some(Place::Field(hall, lit.id())));
    assert!(matches!(options[1].shape(), Shape::Compare(_, Relation::Above, _)));

    let holds = light.holds().next().unwrap();
    let Shape::Quantified(Quantifier::Any, range, body) = holds.shape() else { panic!() };
    let Shape::Field(owner, _) = body.shape() else { panic!() };
    assert!(matches!(owner.shape(), Shape::Element(element) if element == range.element()));
    assert_eq!(range.object_type(), Some(lamp));
    let outside = body.value(&world, args, &()).unwrap_err();
    assert_eq!(outside.to_string(), "an object is used outside its quantifier");

    let cost = light.metric(Metric::COST).unwrap();
    assert!(matches!(cost.shape(), Shape::Apply(Operator::Multiply, parts) if parts.len() == 2));
    assert_eq!(cost.value(&world, args, &())?.and_then(|it| it.as_number()), Some(8.0));
    assert!(cost.value(&world, &Args::default(), &()).is_err());

    let effects = Vec::from_iter(light.effects());
    assert!(matches!(effects[0].shape(), EffectShape::Block { each: Some(_), .. }));
    let updates = effects[0].updates(&world, args, &())?.unwrap();
    let updates = Vec::from_iter(updates.into_iter().map(|it| (it.place, it.operation, it.value)));
    assert_eq!(updates, [(Place::Var(oil.id()), WriteOperation::Subtract, Value::Int(4))]);
    assert_eq!(effects[1].updates(&world, args, &())?, None);

    assert_eq!(listed(&light.writes()), [oil.into(), lit.into()]);
    assert_eq!(listed(&effects[1].reads()), [held.into()]);
    let exists = Attribute::Field(FieldId::EXISTS);
    assert_eq!(listed(&light.reads()), [oil.into(), held.into(), exists, lit.into(), fuel.into()]);
    Ok(())
}

#[test]
fn a_closure_touches_what_it_declares_or_else_anything() -> Result<()> {
    let mut d = Domain::builder();
    let (heat, noise) = (d.var("heat", 1.0), d.var("noise", 0.0));
    let effort = Closure::new("effort", move |s| s.get(heat)).reads(heat).never_below(0.5);
    let bang = EffectClosure::new("bang", move |s| s.set(noise, 9.0));
    d.action("declared").cost(effort).effect(bang.clone().reads_no_state().writes(noise));
    d.action("silent").effect(bang);
    d.action("idle");
    let domain = d.build()?;
    let [declared, silent, idle] = Vec::from_iter(ActionInfo::all(&domain))[..] else { panic!() };

    let cost = declared.metric(Metric::COST).unwrap().shape();
    assert!(matches!(cost, Shape::Closure { name: "effort", never_below: Some(0.5), .. }));
    assert_eq!(listed(&declared.reads()), [heat.into()]);
    assert_eq!(listed(&declared.writes()), [noise.into()]);
    assert!(!declared.writes().overlaps(&declared.reads()));

    let anything = silent.writes();
    assert!(anything.attributes().is_none() && anything.contains(heat));
    assert!(anything.overlaps(&declared.reads()) && declared.reads().overlaps(&anything));
    assert!(!anything.overlaps(&idle.reads()) && !idle.reads().overlaps(&anything));
    let bang = silent.effects().next().unwrap();
    assert!(matches!(bang.shape(), EffectShape::Closure { name: "bang", .. }));
    let updates = bang.updates(&domain.world(), &Args::default(), &())?.unwrap();
    assert_eq!(updates[0].value, Value::Float(9.0));
    Ok(())
}

#[test]
fn what_belongs_to_another_domain_or_nests_too_deeply_is_an_error() -> Result<()> {
    let mut d = Domain::builder();
    let fed = d.var("fed", false);
    let eat = d.action("eat").requires(!fed).id();
    let (domain, other) = (d.build()?, Domain::builder().build()?);

    assert_eq!(ActionInfo::new(&other, eat).unwrap_err().kind(), ErrorKind::ForeignHandle);
    let foreign = GoalInfo::new(&Goal::new(fed), &other.world()).unwrap_err();
    assert_eq!(foreign.kind(), ErrorKind::ForeignHandle);
    let hungry = ActionInfo::new(&domain, eat)?.requires().next().unwrap();
    assert!(hungry.is_true(&other.world(), &Args::default(), &()).is_err());

    let deep = Goal::new((0..1000).fold(fed.expr(), |inner, _| inner.is(fed)));
    assert_eq!(GoalInfo::new(&deep, &domain.world()).unwrap_err().kind(), ErrorKind::TooLarge);
    Ok(())
}

//! Functions and quantifiers. Their names are special only before a `(`.

use std::sync::Arc;

use goap_core::Kind;
use goap_core::internal::{
    BinaryOp, Binder, Each, Inputs, KEYWORDS, Node, Quantifier, Source, UnaryOp, ValueFn, unknown,
};

use super::lexer::{Token, next_token};
use super::parser::{Parsed, Parser};
use super::sightings::Aspect;
use crate::error::{At, Mistake, Result, Span};

#[derive(Clone, Copy)]
enum Function {
    Unary(UnaryOp),
    Binary(BinaryOp),
    If,
    Vec3,
    Quantifier(Quantifier),
    Sighting(Aspect),
}

const FUNCTIONS: [(&str, Function); 14] = [
    ("abs", Function::Unary(UnaryOp::Abs)),
    ("floor", Function::Unary(UnaryOp::Floor)),
    ("len", Function::Unary(UnaryOp::Len)),
    ("min", Function::Binary(BinaryOp::Min)),
    ("max", Function::Binary(BinaryOp::Max)),
    ("distance", Function::Binary(BinaryOp::Distance)),
    ("if", Function::If),
    ("vec3", Function::Vec3),
    ("any", Function::Quantifier(Quantifier::Any)),
    ("all", Function::Quantifier(Quantifier::All)),
    ("count", Function::Quantifier(Quantifier::Count)),
    ("known", Function::Sighting(Aspect::Known)),
    ("seen_at", Function::Sighting(Aspect::SeenAt)),
    ("age", Function::Sighting(Aspect::Age)),
];

impl Parser<'_, '_> {
    /// The rest of a call, after its `(`.
    pub fn call(&mut self, name: &str, span: &Span) -> Result<Parsed> {
        // The file's own come first, so that a new built-in function cannot break an old file.
        let schema = self.scope.schema;
        if let Some(&index) = schema.function_names.get(name) {
            return self.declared(&schema.functions[index], span);
        }
        match FUNCTIONS.iter().find(|&&(known, _)| known == name) {
            None => {
                let declared = schema.functions.iter().map(|function| &*function.name);
                let known = declared.chain(FUNCTIONS.map(|function| function.0));
                Err(Mistake::new(span, unknown("function", name, known)))
            }
            Some(&(_, Function::Quantifier(quantifier))) => self.quantified(quantifier, span.start),
            Some(&(_, function)) => {
                let args = self.listed(")", Self::expression)?;
                self.apply(function, args, span)
            }
        }
    }

    /// The rest of a call of a function that the file declares.
    fn declared(&mut self, function: &Arc<ValueFn>, name: &Span) -> Result<Parsed> {
        let args = self.listed(")", Self::expression)?;
        let params = function.signature().map_or(&[][..], |it| it.params());
        if args.len() != params.len() {
            let wanted =
                format!("{} argument{}", params.len(), if params.len() == 1 { "" } else { "s" });
            let message = format!("`{}` takes {wanted}, not {}", function.name, args.len());
            return Err(Mistake::new(name, message));
        }
        for (arg, &kind) in args.iter().zip(params) {
            self.scope.checker.expect(&arg.node, kind).at(&arg.span)?;
        }
        let depth = args.iter().fold(0, |depth, arg| arg.depth.max(depth));
        let kinds = Vec::from_iter(args.iter().map(|arg| arg.kind));
        let operands = Box::from_iter(args.into_iter().map(|arg| arg.node));
        let straight_line = match &*operands {
            [from, to] if function.is_shortest_path => Some(straight_line(from, to, name)?),
            _ => None,
        };
        let call = Node::Call(function.clone(), Inputs::Operands(operands));
        let call = self.check(call, &kinds, name.start, depth)?;
        let Some(line) = straight_line else { return Ok(call) };
        // The same tree as `Closure::into_shortest_path` makes, which the search knows for travel.
        self.finish(
            Node::binary(BinaryOp::Max, call.node, line),
            Kind::Float,
            name.start,
            call.depth,
        )
    }

    fn apply(&mut self, function: Function, mut args: Vec<Parsed>, name: &Span) -> Result<Parsed> {
        let start = name.start;
        let wanted = match (function, args.len()) {
            (Function::Unary(op), 1) => return self.unary(op, args.remove(0), start),
            (Function::Binary(op @ BinaryOp::Distance), 2)
            | (Function::Binary(op @ (BinaryOp::Min | BinaryOp::Max)), 2..) => {
                let first = args.remove(0);
                return args.into_iter().try_fold(first, |a, b| self.binary(op, a, b, start));
            }
            (Function::If, 3) => {
                self.expect_condition(&args[0])?;
                return self.ternary(Node::If, args, start);
            }
            (Function::Vec3, 3) => {
                args.iter().try_for_each(|axis| self.expect_number(axis))?;
                return self.ternary(Node::Point, args, start);
            }
            (Function::Sighting(aspect), 1) => return self.aspect(aspect, &args[0], start),
            (Function::Unary(_) | Function::Sighting(_), _) => "one argument",
            (Function::Binary(BinaryOp::Distance), _) => "two arguments",
            (Function::Binary(_), _) => "two arguments or more",
            _ => "three arguments",
        };
        let message = format!("`{}` takes {wanted}, not {}", &self.text[name.clone()], args.len());
        Err(Mistake::new(name, message))
    }

    fn ternary(
        &mut self,
        make: fn(Box<[Node; 3]>) -> Node,
        mut args: Vec<Parsed>,
        start: usize,
    ) -> Result<Parsed> {
        let depth = args.iter().fold(0, |depth, arg| arg.depth.max(depth));
        let kinds = [0, 1, 2].map(|index| args[index].kind);
        let nodes = std::array::from_fn(|_| args.remove(0).node);
        self.check(make(Box::new(nodes)), &kinds, start, depth)
    }

    fn quantified(&mut self, quantifier: Quantifier, start: usize) -> Result<Parsed> {
        let (each, depth) = self.each("in")?;
        self.expect(":")?;
        let body = self.expression()?;
        self.expect(")")?;
        self.expect_condition(&body)?;
        self.scope.leave();
        let node = Node::Quantified(quantifier, Box::new(each), Box::new(body.node));
        let kind = if quantifier == Quantifier::Count { Kind::Int } else { Kind::Bool };
        self.finish(node, kind, start, depth.max(body.depth))
    }

    /// `name in source` or `name: source`, with the depth of the source. The name is then in scope.
    pub fn each(&mut self, separator: &'static str) -> Result<(Each, usize)> {
        let (name, name_span) = self.name("a name for each object")?;
        if KEYWORDS.contains(&name) {
            return Err(Mistake::new(&name_span, format!("`{name}` is a reserved name")));
        }
        if !self.eat("in")? {
            self.expect(separator)?;
        }
        let start = self.span.start;
        let (source, depth) = self.source()?;
        let each = Each { binder: Binder::fresh(), name: Some(name.into()), source };
        self.scope.enter(&each).at(&(start..self.end))?;
        Ok((each, depth))
    }

    fn source(&mut self) -> Result<(Source, usize)> {
        let after = next_token(self.text, self.span.end)?.0;
        if let (Token::Name(name), Token::Sign(":") | Token::End) = (self.token, after) {
            let types = &self.scope.schema.type_names;
            if let Some(&object_type) = types.get(name) {
                return self.advance().map(|()| (Source::Type(object_type), 0));
            }
            if self.scope.resolve(name).is_err() {
                let known = types.keys().map(|name| &**name).chain(self.scope.known_names());
                return Err(Mistake::new(&self.span, unknown("type or set", name, known)));
            }
        }
        self.expression().map(|set| (Source::Set(set.node), set.depth))
    }
}

/// It copies the two ends, so paths within paths would double the tree at each level.
fn straight_line(from: &Node, to: &Node, name: &Span) -> Result<Node> {
    let is_path =
        |node: &Node| matches!(node, Node::Call(function, _) if function.is_shortest_path);
    match from.contains(&is_path) || to.contains(&is_path) {
        true => Err(Mistake::new(name, "the ends of a `shortest_path` cannot depend on another")),
        false => Ok(Node::binary(BinaryOp::Distance, from.clone(), to.clone())),
    }
}

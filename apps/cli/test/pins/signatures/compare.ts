// Compares a pinned type with today's by shape, so a type may move or change its name.
// The compiler's assignability does not serve: it overlooks a lost optional field and a method's
// narrowed parameter, and refuses every class that has a private member.
import ts from 'typescript';
import { isForeign, isHidden, placeOf } from './sources.js';

/** Whether a program gets values of a type, or gives them. A parameter turns the flow round. */
export const [GETS, GIVES] = ['gets', 'gives'];
/** It gives back an instance that it got from us, of which we may come to need less. */
const GIVES_BACK = 'gives back';
const turned = (flow) => (flow === GETS ? GIVES : GETS);

const { TypeFlags, SymbolFlags, SignatureKind } = ts;
const partsOf = (type) => (type.isUnion() ? type.types : [type]);
const isObject = (type) => type.flags & (TypeFlags.Object | TypeFlags.Intersection);
const isOptional = (symbol) => symbol.flags & SymbolFlags.Optional;
const isClass = (type) => type.symbol?.flags & SymbolFlags.Class && type.symbol.declarations;
const isLibraryType = ({ symbol }) =>
  symbol?.flags & (SymbolFlags.Class | SymbolFlags.Interface) && isForeign(symbol);
const isRest = ({ valueDeclaration }) => Boolean(valueDeclaration?.dotDotDotToken);
/** A parameter that is destructured has no name. */
const labelOf = ({ name }, at) => (name.startsWith('__') ? `#${at + 1}` : name);
const positionOf = ({ symbol }) =>
  symbol.declarations[0].parent.typeParameters?.indexOf(symbol.declarations[0]);
const fewest = (lists) => lists.reduce((best, list) => (list.length < best.length ? list : best));

export class Comparison {
  /** Where today's source declares the members that are pinned. */
  readonly places = new Set();
  /** The flows in which each pinned object type has been met. */
  readonly flows = new Map();
  private readonly results = new Map();

  /** `exported` gives `{ path, today }` for each pinned type that an entry exports. */
  constructor(
    private readonly checker,
    private readonly exported,
  ) {}

  /** What would break a program, as lines that start with an export's name. */
  breaks(was, is, flow, path) {
    if (was === is) return [];
    const key = `${was.id} ${is.id} ${flow}`;
    if (!isObject(was)) return this.ofUnions(was, is, flow, path);
    if (!this.results.has(key)) {
      this.flows.set(was, new Set(this.flows.get(was)).add(flow));
      // A type that refers to itself ends here.
      this.results.set(key, []);
      const exported = this.exported.get(was);
      const named = exported?.today === is ? exported.path : path;
      this.results.set(key, [...new Set(this.ofUnions(was, is, flow, named))]);
    }
    return this.results.get(key);
  }

  private changed(was, is, path) {
    const text = (type) =>
      this.checker.typeToString(type, undefined, ts.TypeFormatFlags.InTypeAlias);
    return [`${path} was ${text(was)}, and is ${text(is)}`];
  }

  private ofUnions(was, is, flow, path) {
    // An import that does not resolve gives `any`, which would pass for everything.
    if (is.flags & TypeFlags.Any && !(was.flags & TypeFlags.Any))
      return this.changed(was, is, path);
    const [before, now] = [partsOf(was), partsOf(is)];
    const choices = before.filter((part) => part.isStringLiteral());
    if (choices.some((choice) => !this.checker.isTypeAssignableTo(choice, is)))
      return this.changed(was, is, path);

    // A set of names may grow, as the error codes do.
    const isNewChoice = (part) => choices.length > 1 && part.isStringLiteral();
    const rows =
      flow === GETS
        ? now.filter((part) => !isNewChoice(part)).map((part) => before.map((old) => [old, part]))
        : before.map((old) => now.map((part) => [old, part]));
    return rows.flatMap((pairs) => {
      const tries = pairs.map(([old, part]) =>
        this.ofParts(old, part, flow, path, old === was && part === is),
      );
      const comparable = tries.filter(Boolean);
      return comparable.length > 0 ? fewest(comparable) : this.changed(was, is, path);
    });
  }

  /** Undefined when the two are of different kinds. */
  private ofParts(was, is, flow, path, isWhole) {
    const { checker } = this;
    if (was.isTypeParameter() && is.isTypeParameter()) {
      if (positionOf(was) !== positionOf(is)) return undefined;
      const bound = (type) => type.getConstraint() ?? checker.getUnknownType();
      return this.breaks(bound(was), bound(is), GIVES, `${path}<${was.symbol.name}>`);
    }
    if (isObject(was) && isObject(is)) {
      if (!isWhole) return this.breaks(was, is, flow, path);
      return this.ofObjects(was, is, flow, path);
    }
    const [from, to] = flow === GETS ? [is, was] : [was, is];
    // A type that waits for its arguments, such as `keyof T`, has no shape yet.
    const isSameFormula =
      was.flags & TypeFlags.Instantiable && checker.typeToString(was) === checker.typeToString(is);
    return isSameFormula || checker.isTypeAssignableTo(from, to) ? [] : undefined;
  }

  private ofObjects(was, is, flow, path) {
    const { checker } = this;
    const [from, to] = flow === GETS ? [is, was] : [was, is];
    if (flow !== GETS && isClass(was) && !isForeign(was.symbol)) {
      // The instance has the members of today's class, not only the pinned ones.
      const today = this.exported.get(was)?.today;
      if (today) return checker.isTypeAssignableTo(today, is) ? [] : undefined;
      if (isClass(is)) return this.breaks(was, is, GETS, path);
      flow = GIVES_BACK;
    }
    if (checker.isArrayLikeType(was) && checker.isArrayLikeType(is) && was.target && is.target)
      return this.ofLists(was, is, flow, path);
    if (isLibraryType(was) || isLibraryType(is)) {
      if (was.symbol === is.symbol) return this.ofArguments(was, is, flow, path);
      return checker.isTypeAssignableTo(from, to) ? [] : undefined;
    }
    return [
      ...this.ofMembers(was, is, flow, path),
      ...this.ofSignatures(was, is, flow, path, SignatureKind.Call),
      ...this.ofSignatures(was, is, flow, path, SignatureKind.Construct),
      ...checker.getIndexInfosOfType(was).flatMap(({ keyType, type }) => {
        const now = checker.getIndexInfosOfType(is).find((each) => each.keyType === keyType);
        return now ? this.breaks(type, now.type, flow, `${path}[]`) : this.changed(was, is, path);
      }),
    ];
  }

  private ofArguments(was, is, flow, path) {
    const now = this.checker.getTypeArguments(is);
    return this.checker
      .getTypeArguments(was)
      .flatMap((type, at) => this.breaks(type, now[at], flow, path));
  }

  private ofLists(was, is, flow, path) {
    const { checker } = this;
    const [from, to] = flow === GETS ? [is, was] : [was, is];
    if (to.getProperty('push') && !from.getProperty('push')) return undefined;
    const [before, now] = [was.getNumberIndexType(), is.getNumberIndexType()];
    // A list of names that is `as const` may grow.
    const isOfNames =
      flow === GETS &&
      !was.getProperty('push') &&
      partsOf(before).every((part) => part.isStringLiteral());
    if (isOfNames || !checker.isTupleType(to)) return this.breaks(before, now, flow, `${path}[]`);
    const layoutOf = ({ target }) => String(target.elementFlags);
    return layoutOf(was) === layoutOf(is)
      ? this.ofArguments(was, is, flow, `${path}[]`)
      : undefined;
  }

  private membersOf(type) {
    const members = this.checker
      .getPropertiesOfType(type)
      .filter(({ name, declarations }) => name !== 'prototype' && !declarations?.some(isHidden));
    return new Map(members.map((member) => [member.escapedName, member]));
  }

  private ofMembers(was, is, flow, path) {
    const { checker } = this;
    const [before, now] = [this.membersOf(was), this.membersOf(is)];
    const demanded = [...now]
      .filter(
        ([key, member]) => !isOptional(member) && (!before.has(key) || isOptional(before.get(key))),
      )
      .map(([, { name }]) => `${path}.${name} must now be given`);
    const changed = [...before].flatMap(([key, old]) => {
      const [member, at] = [now.get(key), `${path}.${checker.symbolToString(old)}`];
      if (!member) return flow === GIVES_BACK ? [] : [`${at} is gone`];
      for (const declaration of member.declarations ?? []) this.places.add(placeOf(declaration));
      return this.breaks(checker.getTypeOfSymbol(old), checker.getTypeOfSymbol(member), flow, at);
    });
    return flow === GETS ? changed : [...demanded, ...changed];
  }

  private ofSignatures(was, is, flow, path, kind) {
    const publicOf = (type) =>
      this.checker
        .getSignaturesOfType(type, kind)
        .filter(({ declaration }) => !declaration || !isHidden(declaration));
    const overloads = publicOf(is);
    return publicOf(was).flatMap((old) =>
      overloads.length > 0
        ? fewest(overloads.map((now) => this.ofSignature(old, now, flow, path)))
        : [`${path} can no longer be called`],
    );
  }

  private ofSignature(was, is, flow, path) {
    const { checker } = this;
    if (is.declaration) this.places.add(placeOf(is.declaration));
    const isRequired = (parameter) =>
      parameter && !isRest(parameter) && !checker.isOptionalParameter(parameter.valueDeclaration);
    const demanded = is.parameters.flatMap((now, at) =>
      flow === GETS && isRequired(now) && !isRequired(was.parameters[at])
        ? [`${path}(${labelOf(now, at)}) must now be given`]
        : [],
    );
    const parameters = was.parameters.flatMap((old, at) => {
      const [now, name] = [is.parameters[at], `${path}(${labelOf(old, at)})`];
      if (!now || isRest(old) !== isRest(now)) return [`${name} is gone`];
      return this.breaks(
        was.getTypeParameterAtPosition(at),
        is.getTypeParameterAtPosition(at),
        turned(flow),
        name,
      );
    });
    // What a type guard proves is its result.
    const [before, now] = [was, is].map(
      (each) => checker.getTypePredicateOfSignature(each)?.type ?? each.getReturnType(),
    );
    const isIgnored = (flow === GETS ? before : now).flags & TypeFlags.Void;
    const result = isIgnored ? [] : this.breaks(before, now, flow, `${path}()`);
    return [...demanded, ...parameters, ...result];
  }
}

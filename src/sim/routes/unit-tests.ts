import { parseTestClasses, type TestClass } from "../check/test-classes.ts";
import {
  createXmlResponse,
  getAdtMediaType,
  requireContentType,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { createReference } from "../render/references.ts";
import type { Failure, Frame, RunResult, Statement, TestClassResult } from "../runtime/api.ts";
import { formatUnsupported, runProgram } from "../runtime/run.ts";
import type { RepositoryObject } from "../state/objects.ts";
import { getActiveSources, getCompiledSources, getPartProgramName, type Source } from "../state/program-sources.ts";
import { getMainPrograms } from "../state/programs.ts";
import type { Repository } from "../state/repository.ts";
import type { System } from "../state/system.ts";
import type { AlertKind } from "../state/unit-tests.ts";
import { getObjectUri, getPartUri } from "../state/uris.ts";
import {
  addPrefix,
  declareNamespaces,
  findElement,
  type Markup,
  parseXml,
  renderTextElements,
  renderXml,
  type XmlNode,
} from "../xml.ts";
import { coverageRoutes, storeMeasurement } from "./coverage.ts";
import { parseObjectSetUris, resolveAbapObjects } from "./object-sets.ts";

const CONFIGURATION_MEDIA_TYPES = [
  ...[4, 3, 2, 1].map((version) => getAdtMediaType(`abapunit.testruns.config.v${version}+xml`)),
  "application/xml",
];

interface TestClassContext {
  system: System;
  program: RepositoryObject;
  testClass: TestClass;
}

interface Alert extends Required<AlertKind> {
  title: string;
  details?: string[];
  stack: Pick<Frame, "source" | "line" | "eventName">[];
}

const MAX_STACK_ENTRIES = 20;

function renderAlert(kind: string, severity: string, title: string, ...children: Markup[]): string {
  return renderXml("alert", { kind, severity }, renderTextElements({ title }), children);
}

function renderNonEmptyList(name: string, items: string[]): Markup {
  return items.length > 0 && renderXml(name, {}, items);
}

function createAlert(
  { kind = "failedAssertion", severity = "critical" }: AlertKind,
  text: string,
  stack: Alert["stack"],
): Alert {
  const titles = {
    failedAssertion: `${severity.replace(/^./, (first) => first.toUpperCase())} Assertion Error: '${text}'`,
    exception: `Exception Error <${text}>`,
    warning: text,
    abortion: `Missing Prerequisites - ${text}`,
    runtimeAbortion: `Runtime Error <${text}>`,
  };
  return { kind, severity, title: titles[kind], stack };
}

/** A tolerable `abortion` is SAP's form of a test that neither passed nor failed. */
function convertFailure(failure: Failure): Alert {
  const { text, stack } = failure;
  const skipped = createAlert({ kind: "abortion", severity: "tolerable" }, text, stack);
  switch (failure.kind) {
    case "assertion":
      return { ...createAlert({ severity: failure.severity }, text, stack), details: failure.details };
    case "runtimeError": {
      const kind = failure.exception ? "exception" : "runtimeAbortion";
      const details = [failure.exception ? `${failure.exception}: ${text}` : text];
      return {
        ...createAlert({ kind, severity: failure.exception ? "critical" : "fatal" }, failure.error, stack),
        details,
      };
    }
    case "unsupported":
      return { ...skipped, title: formatUnsupported(failure) };
    case "terminated":
      return { ...skipped, title: text };
    case "skipped":
      return skipped;
  }
}

/** The alerts that `failTest` has attached to the method `name`. */
function getMarkedAlerts({ system, program, testClass }: TestClassContext, name: string): Alert[] {
  const method = testClass.methods.get(name);
  return [...system.markedFailures].flatMap((failure) =>
    method && failure.program === program && failure.method === name
      ? createAlert(failure, failure.text, [{ ...method, eventName: name }])
      : []
  );
}

function renderAlerts({ system, program, testClass }: TestClassContext, name: string, alerts: Alert[]): Markup {
  const renderDetail = (text: string, ...children: Markup[]) => renderXml("detail", { text }, children);
  return renderNonEmptyList(
    "alerts",
    alerts.map(({ kind, severity, title, details = [], stack }) => {
      const lines = details.map((text) => renderDetail(text));
      const entries = stack.slice(0, MAX_STACK_ENTRIES).map(({ source: { object, part }, line, eventName }) =>
        renderXml(
          "stackEntry",
          addPrefix("adtcore", {
            uri: `${getPartUri(system.release, object, part)}#start=${line},0`,
            type: part === "main" ? object.kind.type : `CLAS/OCN/${part}`,
            name: object.name,
            description: `Include: <${getPartProgramName(object, part)}> Line: <${line}> (${eventName})`,
          }),
        )
      );
      const allDetails = [
        kind === "failedAssertion" && lines.length
          ? renderDetail("Different Values:", renderXml("details", {}, lines))
          : lines,
        renderDetail(`Test '${testClass.name}->${name}' in Main Program '${getPartProgramName(program)}'.`),
      ];
      return renderAlert(
        kind,
        severity,
        title,
        renderXml("details", {}, allDetails),
        renderNonEmptyList("stack", entries),
      );
    }),
  );
}

function getIdentityAttributes({ system: { release }, program, testClass }: TestClassContext, method?: string) {
  const { name, source: { object, part } } = testClass;
  const pool = program.kind.type.slice(0, 4);
  const [type, target] = pool === "CLAS"
    ? method ? ["OLI", "OLD"] : ["OL", "OCL"]
    : method
    ? ["OLI", "PLM"]
    : ["OL", "PL"];
  const element = encodeURIComponent(method ? name.padEnd(30) + method : name);
  return {
    "adtcore:uri": `${getObjectUri(release, program)}#testclass=${name}${method ? `;testmethod=${method}` : ""}`,
    "adtcore:type": `${pool}/${type}`,
    "adtcore:name": method ?? name,
    uriType: "semantic",
    navigationUri: `${getPartUri(release, object, part)}#type=${pool}%2F${target};name=${element}`,
  };
}

/** Without `result`, the class was not executed because of its risk level. */
function renderTestClass(context: TestClassContext, result?: TestClassResult): string {
  const { risk, duration } = context.testClass;
  const blockingAlerts = getMarkedAlerts(context, "CLASS_SETUP");
  const setupAlerts = getMarkedAlerts(context, "SETUP");
  const methods = (blockingAlerts.length ? [] : result?.methods ?? []).map(({ name, seconds, failures }) =>
    renderXml(
      "testMethod",
      { ...getIdentityAttributes(context, name), executionTime: Number(seconds.toFixed(2)), unit: "s" },
      renderAlerts(context, name, [
        ...setupAlerts.length ? setupAlerts : [...getMarkedAlerts(context, name), ...failures.map(convertFailure)],
        ...getMarkedAlerts(context, "TEARDOWN"),
      ]),
    )
  );
  const classAlerts = blockingAlerts.length
    ? blockingAlerts
    : [...result?.failures.map(convertFailure) ?? [], ...getMarkedAlerts(context, "CLASS_TEARDOWN")];
  const riskAlert = renderAlert("warning", "tolerable", "No execution, risk level of test class exceeds upper limit");
  return renderXml(
    "testClass",
    { ...getIdentityAttributes(context), durationCategory: duration, riskLevel: risk },
    result
      ? renderAlerts(context, methods.length ? "CLASS_TEARDOWN" : "CLASS_SETUP", classAlerts)
      : renderXml("alerts", {}, riskAlert),
    renderNonEmptyList("testMethods", methods),
  );
}

/** Assigns what ended the run to the test that was running. Later tests are absent from the result. */
function attributeRunFailure({ testClasses, failure }: RunResult, classes: TestClass[]): TestClassResult[] {
  if (!failure) return testClasses;
  const current = testClasses.at(-1);
  if (!current) return classes.map(({ name }) => ({ className: name, failures: [failure], methods: [] }));
  const name = classes[testClasses.length - 1]?.tests.toSorted()[current.methods.length];
  return testClasses.with(
    -1,
    name
      ? { ...current, methods: [...current.methods, { name, seconds: 0, failures: [failure] }] }
      : { ...current, failures: [...current.failures, failure] },
  );
}

/** Includes the global superclasses of local test classes, which can declare tests. */
function findTestClasses(repository: Repository, program: RepositoryObject): TestClass[] {
  const ownSources = getCompiledSources(repository, program);
  const sources: Source[] = [...ownSources];
  for (const { text } of sources) {
    for (const [, name = ""] of text.matchAll(/\bINHERITING\s+FROM\s+([\w/]+)/gi)) {
      const superclass = repository.get("CLAS", name.toUpperCase());
      if (!superclass || sources.some(({ object }) => object === superclass)) continue;
      sources.push(...getActiveSources(superclass).filter(({ part }) => part === "main"));
    }
  }
  return parseTestClasses([...sources.slice(ownSources.length).reverse(), ...ownSources])
    .filter(({ source }) => ownSources.includes(source));
}

function isOptionEnabled(configuration: XmlNode, option: string, value: string): boolean {
  const optionNode = findElement(configuration, "options", option);
  return optionNode ? optionNode.attributes[value] === "true" : !["dangerous", "critical"].includes(value);
}

/** A reference selects everything in its programs, unless its fragment names a test class or a method. */
function parseSelectors(call: RouteCall, uri: string) {
  const fragment = new URLSearchParams(uri.split("#")[1]?.replaceAll(";", "&"));
  return resolveAbapObjects(call, uri)
    .flatMap((object) =>
      object.group || object.kind.code === "INCL" ? getMainPrograms(call.system.repository, object) : object
    )
    .map((program) => ({ program, className: fragment.get("testclass"), method: fragment.get("testmethod") }));
}

function applySelectors(testClass: TestClass, selectors: ReturnType<typeof parseSelectors>): TestClass[] {
  const methods = selectors.filter(({ className }) => !className || className === testClass.name)
    .map(({ method }) => method);
  if (methods.includes(null)) return [testClass];
  const tests = testClass.tests.filter((name) => methods.includes(name));
  return tests.length ? [{ ...testClass, tests }] : [];
}

async function runUnitTests(call: RouteCall): Promise<SimResponse> {
  const { system, user, logon: { client } } = call;
  const { repository } = system;
  requireContentType(call, ...CONFIGURATION_MEDIA_TYPES);
  const configuration = parseXml(call.request.body, "aunit:runConfiguration");
  const allSelectors = parseObjectSetUris(findElement(configuration, "adtcore:objectSets"))
    .flatMap((uri) => parseSelectors(call, uri));
  const measure = findElement(configuration, "external", "coverage")?.attributes.active === "true";
  const isRiskAllowed = ({ risk }: TestClass) => isOptionEnabled(configuration, "testRiskLevels", risk);
  const programs: string[] = [];
  const statements: Statement[][] = [];
  for (const [program, selectors] of Map.groupBy(allSelectors, ({ program }) => program)) {
    const classes = findTestClasses(repository, program)
      .flatMap((testClass) => applySelectors(testClass, selectors))
      .filter(({ duration }) => isOptionEnabled(configuration, "testDurations", duration))
      // Newer releases omit a class above the requested risk level without an alert.
      .filter((testClass) => system.release.isLegacy || isRiskAllowed(testClass));
    if (!classes.length) continue;
    const allowedClasses = classes.filter(isRiskAllowed);
    const selections = allowedClasses.map(({ name, tests }) => ({ className: name, methods: tests.toSorted() }));
    const entryPoint = { kind: "unitTests", classes: selections } as const;
    const run = selections.length
      ? await runProgram(system, { program, entryPoint, user, client, measure })
      : undefined;
    const isTestCode = ({ source, className }: Statement) =>
      source.part === "testclasses" || classes.some(({ name }) => name === className);
    statements.push(run?.measurement?.statements.filter((statement) => !isTestCode(statement)) ?? []);
    const results = run ? attributeRunFailure(run, allowedClasses) : [];
    const renderedClasses = classes.flatMap((testClass) => {
      const result = results.find(({ className }) => className === testClass.name);
      return result || !isRiskAllowed(testClass) ? renderTestClass({ system, program, testClass }, result) : [];
    });
    const attributes = { ...createReference(system, program), uriType: "semantic", ...declareNamespaces("adtcore") };
    programs.push(renderXml("program", attributes, renderXml("testClasses", {}, renderedClasses)));
  }
  const noTestsAlert = renderXml(
    "alerts",
    {},
    renderAlert("noTestClasses", "tolerable", "The task definition does not refer to any test"),
  );
  const measurementLink = measure && storeMeasurement(system, statements.flat());
  return createXmlResponse(
    renderXml(
      "aunit:runResult",
      declareNamespaces("aunit"),
      measurementLink,
      programs.length ? programs : noTestsAlert,
    ),
  );
}

export const unitTestRoutes: Route[] = [{
  method: "POST",
  path: "abapunit/testruns",
  discovery: { title: "ABAP Unit Testruns", accept: () => CONFIGURATION_MEDIA_TYPES },
  handle: runUnitTests,
}, ...coverageRoutes];

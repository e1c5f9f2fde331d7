// What a report may contain. Every value that no list matches is redacted.
import { objectTypes } from "../adt/objects/object-types.ts";

const splitWords = (text: string) => text.trim().split(/\s+/);
const mapNames = (names: string, pattern: RegExp) => splitWords(names).map((name) => [name, pattern] as const);
const matchWords = (words: string) => new RegExp(`^(${splitWords(words).join("|")})$`);

const MEDIA_TYPE = String
  .raw`(\*/\*|(application|text|multipart)/(\*|plain|html|xml|json|mixed|atom\+xml|vnd\.sap\.[\w.+-]+))` +
  String.raw`(; ?(charset=(utf|UTF)-\d+|q=[\d.]+|type=feed|dataname=com\.sap\.[\w.]+))*`;
const MEDIA_TYPES = new RegExp(`^${MEDIA_TYPE}(, ?${MEDIA_TYPE})*$`);
const ETAG = new RegExp(String.raw`^(W/)?"?\d{14,24}(${MEDIA_TYPE})?"?$`);
const NUMBER = /^\d{1,6}$/;
const VERSION = matchWords("active inactive workingArea new partlyActive");
const TYPE_ID = String.raw`[A-Z]{4}/[A-Z]{1,3}`;

/** Other headers are omitted, with their names. */
export const allowedHeaders = new Map([
  ...mapNames("accept content-type", MEDIA_TYPES),
  ...mapNames("etag if-none-match", ETAG),
  ...mapNames("x-sap-adt-sessiontype", matchWords("stateful stateless")),
]);

export const allowedParameters = new Map([
  ...mapNames("version", VERSION),
  ...mapNames("_action accessMode", matchWords("LOCK UNLOCK MODIFY")),
  ...mapNames("method operation reporters", matchWords("activate quickSearch abapCheckRun")),
  ...mapNames("preauditRequested withShortDescriptions clientWait", matchWords("true false")),
  ...mapNames("maxResults rowNumber", NUMBER),
  ...mapNames("objectType parent_type", new RegExp(`^${TYPE_ID}$`)),
]);

/** XML attributes and elements, by local name. */
export const allowedFields = new Map([
  ...mapNames("version", VERSION),
  ...mapNames("type OBJECT_TYPE", new RegExp(`^([A-Z]|${TYPE_ID}|${MEDIA_TYPE})$`)),
  ...mapNames("contentType", MEDIA_TYPES),
  ...mapNames("etag", ETAG),
  ...mapNames("changedAt createdAt", /^\d{4}-\d\d-\d\d(T[\d:.]+Z)?$/),
  ...mapNames("rel", /^http:\/\/www\.sap\.com\/adt\/(relations|categories)\/[\w/]+$/),
  ...mapNames("id", /^(Exception[A-Z][a-z]\w+|com\.sap\.adt[\w.]*)$/),
  ...mapNames("key", /^(T100KEY-\w{2}|LONGTEXT)$/),
  ...mapNames("status", matchWords("processed notProcessed")),
  ...mapNames("includeType", matchWords("main definitions implementations macros testclasses")),
  ...mapNames("severity kind", matchWords("critical fatal tolerable failedAssertion exception warning")),
  ...mapNames("programType", matchWords("executableProgram modulePool subroutinePool")),
  ...mapNames("abapLanguageVersion", matchWords("standard cloudDevelopment keyUser")),
  ...mapNames("KORRFLAG RECORDING IS_LOCAL RESULT OPERATION SEVERITY", /^[A-Z]$/),
  ...mapNames("line column priority totalRows length numberOfResults", NUMBER),
]);

/** The entries of an exception's properties, by key. */
export const allowedProperties = new Map([["T100KEY-ID", /^(?![YZ])[A-Z0-9_]{2,20}$/], ["T100KEY-NO", /^\d{3}$/]]);

/** Values that may stay in any attribute or element. */
export const NEUTRAL_VALUE = /^(\s*|true|false|\$TMP|ZLOCAL|LOCAL)$/;

export const NAMESPACE_URI = /^http:\/\/www\.(sap\.com|w3\.org)\/[\w/.-]*$/;

/** Fields with a message, of which only `messageWords` and the run's own names stay. */
export const messageFields = new Set(splitWords("message localizedMessage shortText statusText txt title"));

export const pathSegments = new Set([
  ...objectTypes.flatMap(({ collection, parts }) => [collection, ...Object.values(parts).map(({ path }) => path)])
    .flatMap((path) => path.split("/")),
  ...splitWords(
    `. .. sap bc adt activation checkruns abapunit testruns atc runs worklists cts transportchecks repository
    informationsystem search usageReferences usageSnippets nodestructure datapreview freestyle textelements versions
    functiongroups mainprograms objectstructure vit wb object_type object_name communication batch`,
  ),
]);

export const ACRONYM = matchWords("ABAP HTTP SAP SAP's");

/** Matched in lower case or with a capital initial. SAP's names are in upper case, so none is taken for a word. */
export const messageWords = new Set(splitWords(`
  a abap accepts access activate activated activation active after allowed already an and annotation another answer any
  are as asks at authorization authorized be because been before being between but by can cannot category change changed
  changes character characters check checked class column comments component contain contains content control could
  create created creation currently data declared defined definition delete deleted deletion description developer
  dictionary did do does domain draft during edited editing element elements empty error errors exception exist exists
  expected failed failure field for found from function group handle has have implementation in inactive include
  incomplete interface invalid is it its key keeps length line list lock locked logon may message method missing module
  must name names needs new next no not object objects occurred of offers on only or other package parameter permitted
  possible previous processing program raised read record records refused registered rejects release request requests
  required resource respond response result run save saved second server service session should source statement still
  stored structure supported syntax system table test tests text than that the this to too transport type unexpected
  unknown unlock use used user valid value version view was were while with within without wrong you
  available here input own readable services sessions stateful tables timestamp write
`));

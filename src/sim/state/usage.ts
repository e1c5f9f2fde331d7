// Where-used analysis: finds the lines of other objects' active sources that name an object.
import { getActiveRevision, getSourceParts, type RepositoryObject } from "./objects.ts";
import type { Repository } from "./repository.ts";

export interface UsageLocation {
  part: string;
  line: number;
  column: number;
  content: string;
}

/** Replaces the non-code characters of `line` with spaces. Literals can name function modules and message classes. */
function maskNonCode(referencing: RepositoryObject, referenced: RepositoryObject, line: string): string {
  const toSpaces = (text: string) => " ".repeat(text.length);
  if (referencing.kind.format === "document") {
    return line.replace(
      /<\w+:(?:typeName|tableName)>[^<]*|<\w+:(?:valueTableRef|serviceDefinition) [^>]*|([^<]+|<)/g,
      (match, other) => other ? toSpaces(match) : match,
    );
  }
  if (referencing.kind.format === "json") {
    return /"((class|catalog|entity)Name|numberLengthDomain)"/.test(line) ? line : "";
  }
  if (referencing.kind.format !== "abap") {
    return line.replace(/'[^']*'|\/\/.*|\b[\w/]+(?=\s*:)|\bdefine\b.*?\b(?=as\b|\{|$)/g, toSpaces);
  }
  const keepsLiterals = ["FUNC", "MSAG"].includes(referenced.kind.code);
  return line.replace(
    /^\*.*|".*|('[^']*'|`[^`]*`)/g,
    (match, literal) => literal && keepsLiterals ? match : toSpaces(match),
  );
}

/** A domain and a data element often share a name. Only a data element can use the domain. */
function canReference(referencing: RepositoryObject, referenced: RepositoryObject): boolean {
  const usesDomain = referencing.kind.code === "NROB" || referencing.kind.code === "DTEL" &&
      !!getActiveRevision(referencing)?.text.includes("typeKind>domain<");
  // Packages are never referenced in code; the others share their CDS view's name, so a match refers to the view.
  const isNeverReferenced = ["DEVC", "DDLX", "DCLS", "SKTD"].includes(referenced.kind.code) ||
    referenced.kind.code === "BDEF" &&
      !["abap", "BDEF"].some((kind) => [referencing.kind.format, referencing.kind.code].includes(kind));
  return referencing !== referenced && !isNeverReferenced && usesDomain === (referenced.kind.code === "DOMA");
}

export function findUsages(referencing: RepositoryObject, referenced: RepositoryObject): UsageLocation[] {
  if (!canReference(referencing, referenced)) return [];
  const name = new RegExp(`(?<![\\w/$])${referenced.name.replaceAll("$", "\\$")}(?![\\w/])`, "i");
  return getSourceParts(referencing).flatMap((part) => {
    const text = getActiveRevision(referencing, part)?.text ?? "";
    if (!name.test(text)) return [];
    return text.split("\n").flatMap((content, index) => {
      const column = name.test(content) ? maskNonCode(referencing, referenced, content).search(name) : -1;
      return column < 0 ? [] : { part, line: index + 1, column, content };
    });
  });
}

export function findReferencingObjects(repository: Repository, referenced: RepositoryObject): RepositoryObject[] {
  // A function group includes its own includes, which is not a use by anyone else.
  return repository.getAll().filter((referencing) =>
    referencing !== referenced.group && findUsages(referencing, referenced).length
  );
}

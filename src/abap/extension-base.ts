// Recognizes the object that an append, extension or access control applies to from its source.
import { removeDdlComments } from "./ddl-text.ts";

const matchName = (pattern: RegExp, source: string) => pattern.exec(removeDdlComments(source, " "))?.[1]?.toUpperCase();

/** The table or structure that `source` appends fields to. */
export const parseAppendBase = (source: string): string | undefined => matchName(/\bextend\s+type\s+([\w/]+)/i, source);

/** The CDS entity that `source` adds elements to. */
export const parseViewExtensionBase = (source: string): string | undefined =>
  matchName(/\bextend\s+(?:(?:view|custom|abstract)\s+entity|view)\s+([\w/]+)/i, source);

/** The interface through which `source` extends a business object. */
export const parseBehaviorInterface = (source: string): string | undefined =>
  matchName(/^\s*extension\s+using\s+interface\s+([\w/]+)/i, source);

/** The behavior definition that `source` extends. With an interface, `extend behavior for` can name a mere alias. */
export const parseBehaviorExtensionBase = (source: string): string | undefined =>
  parseBehaviorInterface(source) ?? matchName(/\bextend\s+behavior\s+for\s+([\w/]+)/i, source);

/** The service definition that `source` exposes further entities in. */
export const parseServiceExtensionBase = (source: string): string | undefined =>
  matchName(/\bextend\s+service\s+([\w/]+)/i, source);

/** The CDS entity whose annotations `source` overrides. */
export const parseAnnotatedEntity = (source: string): string | undefined =>
  matchName(/\bannotate\s+(?:view|entity)\s+([\w/]+)/i, source);

/** The CDS entities that the role in `source` grants access to. */
export const parseGrantedEntities = (source: string): string[] =>
  [...removeDdlComments(source, " ").matchAll(/\bgrant\s+select\s+on\s+([\w/]+)/gi)]
    .map(([, name]) => name!.toUpperCase());

// The components that `outline` finds in a source text.
export type Visibility = "public" | "protected" | "private";
export type LineRange = [from: number, to: number];

export interface MethodOutline<Location = LineRange> {
  name: string;
  visibility?: Visibility;
  static?: boolean;
  definition?: Location;
  implementation?: Location;
}

export interface AttributeOutline {
  name: string;
  visibility: Visibility;
  static?: boolean;
  constant?: boolean;
  line: number;
}

export interface ClassOutline {
  name: string;
  kind: "class" | "interface";
  superclass?: string;
  interfaces: string[];
  methods: MethodOutline[];
  attributes: AttributeOutline[];
}

export interface RoutineOutline {
  name: string;
  kind: "form" | "module" | "function";
  lines: LineRange;
}

export interface Outline {
  classes: ClassOutline[];
  routines: RoutineOutline[];
}

// The ABAP runtime of one run: loads code on first use, and provides the `HOOKS` that generated code calls.
import { ABAP, MemoryConsole } from "@abaplint/runtime";
import type { Failure } from "../api.ts";
import { isCustomerName } from "../../check/finding.ts";
import { libraryClasses } from "../library/classes.ts";
import { formatMessage } from "../library/exceptions.ts";
import type { RunContext } from "../library/native.ts";
import { installNatives } from "../library/natives.ts";
import type { Channel, RunMessage } from "../protocol.ts";
import { type CompiledProgram, findLibraryScript } from "./compiler.ts";
import { Database } from "./database.ts";
import { createRuntimeError, describeError, throwUnsupported } from "./failures.ts";
import { callFunctionModule } from "./function-modules.ts";
import type { Script } from "./sandbox.ts";
import { Tracer } from "./tracer.ts";
import {
  createString,
  getClassHierarchy,
  getComponents,
  getTypeKind,
  readText,
  unwrapValue,
  type Value,
} from "./values.ts";
import { findVariable, VariableReader } from "./variables.ts";

const SAP_CLASS_NAME = /^(C[LX]|IF)_\w+$|^\/\w+\/\w+$/;

/** Stands for a class that the simulator lacks. It can be named in CATCH and inherited from, but not used. */
function createUnknownClass(name: string): unknown {
  const reject = () => throwUnsupported(`${name} is not available`);
  return new Proxy(class {}, {
    construct: reject,
    get: (target, key) => typeof key === "symbol" || key === "prototype" ? Reflect.get(target, key) : reject(),
  });
}

/** Stands for a data object of a type that the simulator lacks. It can be declared and cleared, but not used. */
function createUnknownValue(text: string): unknown {
  const value: unknown = new Proxy({}, {
    get(_, key) {
      if (key === "clone" || key === "clear") return () => value;
      return key === "constructor" || key === "then" ? undefined : throwUnsupported(describeError(text));
    },
  });
  return value;
}

/** An object whose missing properties are computed by `load`. */
function createLazyRegistry(load: (name: string) => unknown): Record<string, unknown> {
  return Object.create(new Proxy({}, { get: (_, name) => typeof name === "string" ? load(name) : undefined }));
}

export class Environment implements RunContext {
  readonly abap: Value = new ABAP({ console: new MemoryConsole() });
  readonly tracer: Tracer;
  readonly database: Database;
  readonly output: string[] = [];
  readonly failures: Failure<number>[] = [];
  readonly typeDescriptors = new Map<unknown, Value>();
  /** Loaded classes whose class constructor, or a superclass's, has not run. */
  readonly #uninitialized = new Set<Value>();
  readonly #scriptResults = new Map<Script, { error?: unknown }>();
  readonly #hooks: object;
  #updateTasks: (() => Promise<void>)[] = [];

  constructor(private readonly program: CompiledProgram, private readonly run: RunMessage, channel: Channel) {
    const { abap } = this;
    // The runtime's own functions read this global.
    Object.assign(globalThis, { abap });
    this.tracer = new Tracer(program.sites, run, channel);
    this.database = this.tracer.runUntimed(() => new Database(run, this.tracer, channel));
    this.#hooks = this.#createHooks();
    abap.MSAG = run.messages;
    for (const kind of ["Forms", "DDIC", "TypePools"]) {
      abap[kind] = createLazyRegistry((name) => this.#load(kind, name));
    }
    abap.Classes = createLazyRegistry((name) => this.#load("Classes", name) ?? this.#findUnknownClass(name));
    abap.FunctionModules = createLazyRegistry((name) => this.#findFunctionModule(name));
    abap.context.databaseConnections.DEFAULT = this.database;
    abap.context.updateTask = {
      register: (name: string, call: unknown) => this.#updateTasks.push(() => abap.FunctionModules[name](call)),
    };
    abap.statements.commit = () => this.commitWork();
    const setMessageFields = abap.statements.message.bind(abap.statements);
    // The runtime's text lacks the placeholder `&`, and repeats no numbered one.
    abap.statements.message = async (options: Value) => {
      const text = await setMessageFields({ ...options, into: createString("") });
      const { msgid, msgno, msgv1, msgv2, msgv3, msgv4 } = abap.builtin.sy.get();
      const values = [msgv1, msgv2, msgv3, msgv4].map(readText);
      const result = options.exceptionOrText
        ? text
        : formatMessage(abap.MSAG, readText(msgid), readText(msgno), values);
      options.into?.set(result);
      return result;
    };
    const formatTemplate = abap.templateFormatting;
    // The runtime ignores CASE, which applies to the value and not to its padding.
    abap.templateFormatting = (value: Value, options?: Value) => {
      if (!["upper", "lower"].includes(options?.case)) return formatTemplate(value, options);
      const { width, align, pad, ...valueOptions } = options;
      const text = formatTemplate(value, valueOptions);
      return formatTemplate(options.case === "upper" ? text.toUpperCase() : text.toLowerCase(), { width, align, pad });
    };
    const lookUpMethod = abap.dynamicCallLookup;
    // The library's classes are incomplete, so a method that one lacks can exist on SAP.
    abap.dynamicCallLookup = (owner: Value, method: Value, ...options: unknown[]) => {
      const className = owner?.INTERNAL_NAME ?? owner?.constructor.INTERNAL_NAME;
      const name = readText(method).toLowerCase();
      if (name === "constructor" || libraryClasses.has(className) && !owner[name.replace("~", "$")]) {
        throwUnsupported(`method ${name.toUpperCase()} of ${className} is not available`);
      }
      return lookUpMethod(owner, method, ...options);
    };
    abap.statements.rollback = () => this.rollBackWork();
    const fields = abap.builtin.sy.get();
    for (const name of ["msgid", "msgno", "msgty", "msgv1", "msgv2", "msgv3", "msgv4", "dbcnt", "fdpos"]) {
      fields[name].clear();
    }
    for (const [name, value] of Object.entries(run.systemFields)) fields[name].set(value);
  }

  async commitWork(): Promise<void> {
    for (const task of this.#updateTasks.splice(0)) await task();
    await this.database.commit();
    this.abap.builtin.sy.get().subrc.set(0);
  }

  rollBackWork(): void {
    this.#updateTasks = [];
    this.database.rollback();
  }

  /** Runs the pending class constructors of `abapClass`, those of its superclasses first. */
  async initializeClass(abapClass: Value): Promise<void> {
    for (const each of getClassHierarchy(abapClass).reverse()) {
      if (this.#uninitialized.delete(each) && Object.hasOwn(each, "class_constructor")) await each.class_constructor();
    }
  }

  #createHooks(): object {
    const { abap, tracer, database } = this;
    return {
      enter: tracer.enter.bind(tracer),
      leave: tracer.leave.bind(tracer),
      step: tracer.step.bind(tracer),
      branch: tracer.branch.bind(tracer),
      recordThrow: tracer.recordThrow.bind(tracer),
      pause: () => tracer.pause((activation) => new VariableReader(abap, activation)),
      uninitialized: this.#uninitialized,
      initialize: (abapClass: Value) => this.initializeClass(abapClass),
      readVariable: (name: string) => findVariable(abap, tracer.stack.at(-1), name),
      throwUnsupported,
      createUnknownValue,
      getLoopIndex() {
        tracer.checkLimits();
        return abap.builtin.sy.get().index;
      },
      async selectByPosition(target: Value, ...options: unknown[]) {
        const isTable = getTypeKind(unwrapValue(target)) === "h";
        const row = isTable ? unwrapValue(target).getRowType() : unwrapValue(target);
        database.targetNames = getTypeKind(row) === "u" ? getComponents(row).map(([name]) => name) : undefined;
        await abap.statements.select(target, ...options);
        if (isTable || database.lastRowCount === undefined) return;
        // After COUNT(*) alone, the system fields describe the counted rows, not the one row of the result.
        const { subrc, dbcnt } = abap.builtin.sy.get();
        subrc.set(database.lastRowCount ? 0 : 4);
        dbcnt.set(database.lastRowCount);
      },
      readBySecondaryIndex(key: string, table: Value, options: object) {
        const rows = unwrapValue(table).getSecondaryIndex(key);
        return abap.statements.readTable(Object.create(unwrapValue(table), { array: { value: () => rows } }), options);
      },
      /** MESSAGE without INTO. No dialog can display it, so an error message ends the run. */
      async sendMessage(raising: string, options: object) {
        const text = await abap.statements.message(options);
        if (raising) throw new abap.ClassicError({ classic: raising });
        const type = abap.builtin.sy.get().msgty.get();
        if ("AEX".includes(type)) throw createRuntimeError(`MESSAGE_TYPE_${type}`, text);
      },
    };
  }

  #load(kind: string, name: string): unknown {
    const { abap, program: { scripts } } = this;
    // The owner of `CLAS-ZCL_X-LCL_Y` is ZCL_X.
    const script = scripts.get(`${kind}:${name}`) ?? scripts.get(`Errors:${name.split("-")[1] ?? name}`) ??
      this.tracer.runUntimed(() => findLibraryScript(kind, name));
    if (!script) return undefined;
    if (!this.#scriptResults.has(script)) {
      this.#scriptResults.set(script, {});
      const loadedBefore = new Set(Object.keys(abap.Classes));
      try {
        script(abap, this.#hooks);
      } catch (error) {
        this.#scriptResults.set(script, { error });
      }
      for (const [key, abapClass] of Object.entries<Value>(abap.Classes)) {
        if (loadedBefore.has(key)) continue;
        // A partly initialized class must fail on each use, not only on the first.
        if (this.#scriptResults.get(script)?.error && scripts.get(`Classes:${key}`) === script) {
          delete abap.Classes[key];
        } else if (key === name) installNatives(this, abapClass);
        if ("class_constructor" in abapClass && scripts.get(`Classes:${key}`) === script) {
          this.#uninitialized.add(abapClass);
        }
      }
    }
    const { error } = this.#scriptResults.get(script)!;
    if (error) throw error;
    return Object.hasOwn(abap[kind], name) ? abap[kind][name] : undefined;
  }

  #findUnknownClass(name: string): unknown {
    if (name === "KERNEL_CREATE_DATA_HANDLE") {
      return { call: ({ handle, dref }: Value) => unwrapValue(dref).assign(handle.get().INITIAL_VALUE.clone()) };
    }
    return SAP_CLASS_NAME.test(name) || this.run.existingNames.includes(name) ? createUnknownClass(name) : undefined;
  }

  #findFunctionModule(name: string): unknown {
    const module = this.run.files.find((file) => file.module?.name === name)?.module;
    if (module) return (call: Value) => callFunctionModule(this.abap, module, call);
    if (isCustomerName(name) && !this.run.existingNames.includes(name)) return undefined;
    return () => throwUnsupported(`function module ${name} is not available`);
  }
}

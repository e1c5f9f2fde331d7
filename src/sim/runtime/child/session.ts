// One run, from the sources to the result.
import type { RunResult } from "../api.ts";
import type { Channel, RunMessage } from "../protocol.ts";
import { compileProgram } from "./compiler.ts";
import { Environment } from "./environment.ts";
import { createFailure } from "./failures.ts";
import { runTestClass } from "./unit-tests.ts";
import { createReference } from "./values.ts";

/** The end of the request commits, as on SAP. After a runtime error, uncommitted changes are lost. */
async function runClass(environment: Environment, className: string): Promise<void> {
  const { Classes } = environment.abap;
  await environment.initializeClass(Classes[className]);
  const instance = await new Classes[className]().constructor_();
  await instance.if_oo_adt_classrun$main({ out: createReference(new Classes.CL_OO_ADT_CLASSRUN_OUT()) });
  await environment.database.commit();
}

export async function executeRun(run: RunMessage, channel: Channel): Promise<RunResult<number>> {
  const result: RunResult<number> = { output: "", testClasses: [] };
  let environment: Environment | undefined;
  try {
    environment = new Environment(compileProgram(run.files), run, channel);
    await channel.send({ type: "compiled" });
    if (run.entryPoint.kind === "classRun") await runClass(environment, run.target);
    else {
      for (const selection of run.entryPoint.classes) {
        const classResult = { className: selection.className, failures: [], methods: [] };
        result.testClasses.push(classResult);
        await runTestClass(environment, run.target, selection, classResult);
      }
    }
  } catch (error) {
    result.failure = await createFailure(error, environment?.tracer.getThrowStack(error) ?? []);
  }
  environment?.database.close();
  const measurement = run.measure ? environment?.tracer.getMeasurement() : undefined;
  return { ...result, output: environment?.output.map((line) => `${line}\n`).join("") ?? "", measurement };
}

// The command line. Each command's code is loaded only when it runs.
import process from "node:process";
import { Command, InvalidArgumentError, Option } from "commander";
import manifest from "../../deno.json" with { type: "json" };

const createIntegerParser = (max: number) => (input: string) => {
  if (/^\d+$/.test(input) && Number(input) <= max) return Number(input);
  throw new InvalidArgumentError(`It must be an integer from 0 to ${max}.`);
};

/** Resolves to the exit code. */
export async function runCli(): Promise<number> {
  let exitCode = 0;
  /** The handler gets the command's arguments, then its own and the global options. */
  const createLazyAction = <Args extends unknown[]>(load: () => Promise<(...args: Args) => Promise<number>>) =>
    async function (this: Command) {
      exitCode = await (await load())(...[...this.processedArgs, this.optsWithGlobals()] as Args);
    };

  const program = new Command("abap-adt-mcp")
    .description("An MCP server for ABAP development over ADT. Without a command, it serves MCP on stdio.")
    .version(manifest.version)
    .option("--env-file <path>", "use this settings file instead of those beside the executable")
    .option("--demo", "use the built-in simulator, and never a configured system")
    .addOption(
      new Option("--http [port]", "serve streamable HTTP on 127.0.0.1 instead of stdio; 0 picks a free port")
        .preset("8766").argParser(createIntegerParser(65535)),
    )
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("Run abap-adt-mcp --help for the commands.")
    .action(
      createLazyAction(async () =>
        isInteractive() ? (await import("./init/init.ts")).showMainMenu : (await import("./serve.ts")).runServeCommand
      ),
    );
  /** An MCP host connects stdin to a pipe, not a TTY. */
  const isInteractive = () => program.opts().http === undefined && process.stdin.isTTY;

  program.command("init").description("ask for the connection, test it, write MCP.env and offer install")
    .argument("[system]", "add or change this further system, in MCP.NAME.env", "")
    .action(createLazyAction(async () => (await import("./init/init.ts")).runInitCommand));
  program.command("doctor").description("show the settings and check the connection; exit code 1 on a failure")
    .argument("[system]", "check only this system", "")
    .action(createLazyAction(async () => (await import("./doctor.ts")).runDoctorCommand));
  program.command("selftest").description("try the tools on throwaway local objects; exit code 1 on a failure")
    .argument("[system]", "a name in ABAP_MCP_SYSTEMS; the main system unless given", "")
    .option("--yes", "do not ask before creating objects")
    .option("--report <file>", "write the redacted report here instead of in the state directory")
    .option("--read-only", "test only reads, and change nothing")
    .addOption(new Option("--package <name>", "a local package to use instead of $TMP").conflicts("readOnly"))
    .action(createLazyAction(async () => (await import("./selftest.ts")).runSelftestCommand));
  program.command("login").description("log on in the browser, for BTP and single sign-on")
    .argument("[system]", "a name in ABAP_MCP_SYSTEMS; the main system unless given", "")
    .option("--no-browser", "only print the address")
    .action(createLazyAction(async () => (await import("./login.ts")).runLoginCommand));
  program.command("call").description("run one tool; exit code 1 if it fails")
    .argument("<tool>").argument("[json]", "its arguments, or - to read them from stdin")
    .action(createLazyAction(async () => (await import("./call.ts")).runCallCommand));
  program.command("export").description("write a package tree as abapGit files; exit code 1 on a conflict")
    .argument("<package>").argument("<directory>")
    .action(createLazyAction(async () => (await import("./files.ts")).runExportCommand));
  program.command("import").description("create or update the objects of an abapGit directory as one change set")
    .argument("<directory>").argument("<package>")
    .option("--transport <request>", "for a transportable package")
    .option("--dry-run", "only show what would change, and what is not carried")
    .option("--confirm", "answer the confirmation that the previous run asked for")
    .action(createLazyAction(async () => (await import("./files.ts")).runImportCommand));
  program.command("tools").description("list the tools")
    .option("--json", "as MCP lists them")
    .action(createLazyAction(async () => (await import("./call.ts")).runToolsCommand));
  program.command("install").description("add this server to an MCP host's configuration")
    .argument("[host]", "leave it out to see the hosts", "")
    .option("--print", "only show the entry")
    .option("--name <name>", "the entry's name")
    .action(createLazyAction(async () => (await import("./install.ts")).runInstallCommand));
  program.command("uninstall").description("remove this server from an MCP host's configuration")
    .argument("[host]", "leave it out to see the hosts", "").option("--name <name>", "the entry's name")
    .action(createLazyAction(async () => (await import("./install.ts")).runUninstallCommand));
  program.command("sim").description("run the SAP simulator alone, and print its URL")
    .option("--port <port>", "any free port unless given", createIntegerParser(65535))
    .option("--latency <ms>", "added to every request", createIntegerParser(600_000))
    .addOption(new Option("--release <release>").choices(["740", "750", "758", "btp"]))
    .option("--keytab <file>", "also accept Kerberos tickets for the services in this file")
    .action(createLazyAction(async () => (await import("./sim.ts")).runSimCommand));
  program.command("kerberos-token", { hidden: true }).argument("<host>")
    .action(createLazyAction(async () => (await import("./kerberos-token.ts")).runKerberosTokenCommand));

  program.command("sim-execute", { hidden: true })
    .action(createLazyAction(async () => (await import("../sim/runtime/child/main.ts")).serveRuns));

  // Set last, as commands inherit it.
  program.allowExcessArguments().hook("preAction", (_, command) => {
    if (command === program && program.args[0]) program.error(`error: unknown command '${program.args[0]}'`);
    if (command !== program && program.opts().http !== undefined) {
      program.error(`error: --http cannot be used with ${command.name()}`);
    }
  });

  await program.parseAsync();
  return exitCode;
}

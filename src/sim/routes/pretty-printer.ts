// The pretty printer, with the settings `keywordUpper` and `indentation`. It saves nothing.
import { createTextResponse, negotiateMediaType, requireContentType } from "../http/exchange.ts";
import type { Route } from "../http/router.ts";

async function formatSource(source: string): Promise<string> {
  const { ABAPObject, Config, MemoryFile, PrettyPrinter, Registry } = await import("@abaplint/core");
  const config = Config.getDefault();
  const registry = new Registry(config).addFile(new MemoryFile("zformatted.prog.abap", source)).parse();
  const object = registry.getFirstObject();
  const [file] = object instanceof ABAPObject ? object.getABAPFiles() : [];
  return file ? new PrettyPrinter(file, config).run() : source;
}

export const prettyPrinterRoutes: Route[] = [{
  method: "POST",
  path: "abapsource/prettyprinter",
  discovery: { title: "Pretty Printer" },
  async handle(call) {
    requireContentType(call, "text/plain");
    negotiateMediaType(call, "text/plain");
    const formatted = await formatSource(call.request.body.replaceAll("\r\n", "\n"));
    return createTextResponse(formatted.replaceAll("\n", "\r\n"));
  },
}];

import type { PublicRoute, Route } from "../http/router.ts";
import { icfRoutes } from "../icf/routes.ts";
import { activationRoutes } from "./activation.ts";
import { apiReleaseRoutes } from "./api-releases.ts";
import { atcRoutes } from "./atc.ts";
import { createBatchRoute } from "./batch.ts";
import { browserLogonRoutes } from "./browser-logon.ts";
import { cdsDependencyRoutes } from "./cds-dependencies.ts";
import { checkRoutes } from "./checks.ts";
import { classRunRoutes } from "./class-run.ts";
import { classicObjectRoutes } from "./classic-objects.ts";
import { creationRoutes } from "./creation.ts";
import { dataPreviewRoutes } from "./data-preview.ts";
import { debuggerControlRoutes } from "./debugger-control.ts";
import { debuggerSessionRoutes } from "./debugger-session.ts";
import { deletionRoutes } from "./deletion.ts";
import { createDiscoveryRoutes } from "./discovery.ts";
import { dumpRoutes } from "./dumps.ts";
import { enhancementRoutes } from "./enhancements.ts";
import { gatewayErrorRoutes } from "./gateway-errors.ts";
import { gitRoutes } from "./git.ts";
import { lockRoutes } from "./locks.ts";
import { navigationRoutes } from "./navigation.ts";
import { objectRoutes } from "./objects.ts";
import { packageTreeRoutes } from "./package-tree.ts";
import { refactoringRoutes } from "./refactoring.ts";
import { prettyPrinterRoutes } from "./pretty-printer.ts";
import { searchRoutes } from "./search.ts";
import { serviceBindingRoutes } from "./service-bindings.ts";
import { logoffRoute, sessionRoutes } from "./session.ts";
import { sourceRoutes } from "./sources.ts";
import { structureRoutes } from "./structure.ts";
import { tableSettingsRoutes } from "./table-settings.ts";
import { textElementRoutes } from "./text-elements.ts";
import { traceRoutes } from "./traces.ts";
import { transportCheckRoutes } from "./transport-check.ts";
import { transportMaintenanceRoutes } from "./transport-maintenance.ts";
import { transportReleaseRoutes } from "./transport-release.ts";
import { transportRoutes } from "./transports.ts";
import { unitTestRoutes } from "./unit-tests.ts";
import { versionRoutes } from "./versions.ts";
import { whereUsedRoutes } from "./where-used.ts";

// The first matching route is used: `{collection}/validation` must come before the lock on `{collection}/:name`.
const serviceRoutes: Route[] = [
  ...sessionRoutes,
  ...enhancementRoutes,
  ...creationRoutes,
  ...objectRoutes,
  ...sourceRoutes,
  ...lockRoutes,
  ...deletionRoutes,
  ...structureRoutes,
  ...searchRoutes,
  ...packageTreeRoutes,
  ...whereUsedRoutes,
  ...refactoringRoutes,
  ...navigationRoutes,
  ...cdsDependencyRoutes,
  ...apiReleaseRoutes,
  ...checkRoutes,
  ...activationRoutes,
  ...textElementRoutes,
  ...tableSettingsRoutes,
  ...serviceBindingRoutes,
  ...transportCheckRoutes,
  ...transportRoutes,
  ...transportMaintenanceRoutes,
  ...transportReleaseRoutes,
  ...dataPreviewRoutes,
  ...icfRoutes,
  ...unitTestRoutes,
  ...atcRoutes,
  ...versionRoutes,
  ...dumpRoutes,
  ...gatewayErrorRoutes,
  ...traceRoutes,
  ...classRunRoutes,
  ...debuggerControlRoutes,
  ...debuggerSessionRoutes,
  ...classicObjectRoutes,
  ...prettyPrinterRoutes,
  ...gitRoutes,
];

const batchRoute = createBatchRoute(serviceRoutes);

export const routes: Route[] = [...createDiscoveryRoutes(serviceRoutes, batchRoute), batchRoute, ...serviceRoutes];
export const publicRoutes: PublicRoute[] = [...browserLogonRoutes, logoffRoute];

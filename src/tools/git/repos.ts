import { listRepositories, type Repository } from "../../adt/git/abapgit.ts";
import { type GitFile, readStaging } from "../../adt/git/abapgit-staging.ts";
import { packageName } from "../parameters.ts";
import { defineTool } from "../tool.ts";
import { findRepository, getDifferenceLabel, gitLogonParameters, runWithRedaction } from "./repository.ts";

const FILE_STATES: Record<string, string> = { A: "added", M: "modified", D: "deleted" };

function formatFileStates(files: GitFile[], side: "localState" | "remoteState"): string | undefined {
  return [...new Set(files.flatMap((file) => FILE_STATES[file[side]] ?? (file[side] || [])))].join(", ") || undefined;
}

const formatRepository = ({ package: name, url, branch, status, statusText }: Repository) => ({
  package: name,
  url,
  branch,
  status: statusText || status || undefined,
});

export const gitReposTool = defineTool({
  name: "adt_git_repos",
  toolset: "git",
  effect: "read",
  description: "List the abapGit repositories; with package, the objects that differ from that one's remote.",
  input: { package: packageName, ...gitLogonParameters },
  run: (args, { adt }) =>
    runWithRedaction(args, async () => {
      if (!args.package) return { repositories: (await listRepositories(adt)).map(formatRepository) };
      const repository = await findRepository(adt, args.package);
      const { differences } = await readStaging(adt, repository, args);
      const changed = differences.map((difference) => ({
        object: getDifferenceLabel(difference),
        local: formatFileStates(difference.files, "localState"),
        remote: formatFileStates(difference.files, "remoteState"),
      }));
      return { ...formatRepository(repository), changed };
    }),
});

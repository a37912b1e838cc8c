import { Alert, Button, Menu, Progress } from "@mantine/core";
import { IconAlertCircle, IconChevronDown } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useNavigate, useParams } from "react-router";

import { useMe } from "../account/me";
import { api, hasStatus, unwrap } from "../api/client";
import { Caution, Hint } from "../datasets/parts";
import { at } from "../datasets/queries";
import { Confirm } from "../shell/Confirm";
import { NotFound } from "../shell/NotFound";
import { Page } from "../shell/Page";
import { Pending } from "../shell/Pending";
import { complain } from "../shell/Problem";
import { moment } from "../shell/words";
import { Evaluation } from "./Evaluation";
import { Learning } from "./Learning";
import { Facts, ModelLink, Phase, VersionLink } from "./parts";
import { isActive, refreshRuns, type Run, runQuery } from "./queries";
import { duration, HELD_OUT } from "./words";

const FILES = { "evaluation.pdf": "Report (PDF)", "figures.csv": "Figures (CSV)", "predictions.csv": "Calls (CSV)" };

export function RunPage() {
  const query = useQuery(runQuery(Number(useParams().runId)));
  if (hasStatus(query.error, 404)) return <NotFound />;
  if (!query.data) return <Pending query={query} />;

  const run = query.data;
  return (
    <Page title={run.name} beside={<Phase of={run} />} actions={<Actions run={run} />}>
      <Facts
        of={{
          "Data set": <VersionLink of={run.version} />,
          Recipe: run.recipe,
          "Judged on": HELD_OUT[run.held_out],
          "Built on": <ModelLink of={run.base} />,
          Started: `${moment(run.created_at)} by ${run.by}`,
          Left: isActive(run) && `About ${duration(run.seconds_left)} on one worker`,
        }}
      />
      {isActive(run) && <Progress value={100 * run.share} size="sm" aria-label="Training" />}
      {run.phase === "waiting" && (
        <Hint>Waiting for a training worker. Earlier runs and the outlining of imported cells come first.</Hint>
      )}
      {run.error && (
        <Alert color="red" icon={<IconAlertCircle size={18} />} p="xs">
          {run.error}
        </Alert>
      )}
      {run.cautions.map((text) => (
        <Caution key={text}>{text}</Caution>
      ))}
      <Evaluation run={run} />
      <Learning key={run.id} run={run} />
    </Page>
  );
}

function Actions({ run }: { run: Run }) {
  const [deleting, setDeleting] = useState(false);
  const navigate = useNavigate();
  const isAdmin = useMe().role === "admin";
  const changing = useMutation({
    mutationFn: (verb: "cancel" | "resume") => unwrap(api.POST(`/api/runs/{id}/${verb}/`, at(run.id))),
    onSettled: refreshRuns,
    onError: complain,
  });
  const remove = async () => {
    await unwrap(api.DELETE("/api/runs/{id}/", at(run.id)));
    await navigate("/training");
  };
  return (
    <>
      {isAdmin && !isActive(run) && (
        <Button variant="default" onClick={() => setDeleting(true)}>
          Delete
        </Button>
      )}
      {isAdmin && !run.finished_at && (
        <Button
          variant={isActive(run) ? "default" : "filled"}
          loading={changing.isPending}
          onClick={() => changing.mutate(isActive(run) ? "cancel" : "resume")}
        >
          {isActive(run) ? "Cancel run" : "Resume"}
        </Button>
      )}
      {run.finished_at && (
        <Menu position="bottom-end">
          <Menu.Target>
            <Button variant="default" rightSection={<IconChevronDown size={14} />}>
              Export
            </Button>
          </Menu.Target>
          <Menu.Dropdown>
            {Object.entries(FILES).map(([file, label]) => (
              <Menu.Item key={file} component="a" href={`/api/runs/${run.id}/${file}`} download>
                {label}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      )}
      {run.finished_at && run.model && (
        <Button component={Link} to={`/models/${run.model.id}`}>
          Compare and promote
        </Button>
      )}
      {deleting && (
        <Confirm title="Delete this run?" action="Delete run" run={remove} onClose={() => setDeleting(false)}>
          Its checkpoints and figures are deleted. A model that it has made stays in the registry.
        </Confirm>
      )}
    </>
  );
}

import "../datasets/datasets.css";
import "./training.css";

import { Anchor, Select, type SelectProps } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "react-router";

import type { Schemas } from "../api/client";
import { versionListQuery } from "../datasets/queries";
import { Status } from "../shell/Status";
import { percent, versionName } from "./words";

export function To({ path, children, bold }: { path: string; children: ReactNode; bold?: boolean }) {
  return (
    <Anchor component={Link} to={path} inherit fw={bold ? 600 : undefined}>
      {children}
    </Anchor>
  );
}

export const VersionLink = ({ of }: { of: Schemas["VersionLink"] }) => (
  <To path={`/versions/${of.id}`}>{versionName(of)}</To>
);

export const ModelLink = ({ of }: { of: Schemas["ModelLink"] }) => <To path={`/models/${of.id}`}>{of.name}</To>;

/** Names and values; a pair without a value is left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }) {
  return (
    <dl className="training-facts">
      {Object.entries(of).map(
        ([name, value]) =>
          !!value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function Phase({ of: { phase, share } }: { of: Pick<Schemas["Run"], "phase" | "share"> }) {
  if (phase === "running") return <Status tone="busy">{percent(share)}</Status>;
  if (phase === "finished") return <Status tone="good">Finished</Status>;
  if (phase === "failed") return <Status tone="bad">Failed</Status>;
  return phase === "waiting" ? <Status tone="waiting">Waiting</Status> : <Status tone="neutral">Cancelled</Status>;
}

/** The frozen versions, newest first; undefined while they load. */
export function useVersions() {
  return useQuery(versionListQuery()).data?.results.filter((version) => version.finished_at);
}

export function VersionSelect(props: SelectProps) {
  const data = useVersions()?.map((version) => ({ value: String(version.id), label: versionName(version) }));
  return <Select label="Data set version" data={data} allowDeselect={false} {...props} />;
}

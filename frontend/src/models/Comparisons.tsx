import { Button, Group, Stack, Table, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { api, type Schemas, unwrap } from "../api/client";
import { Caution, Hint, Section, Working } from "../datasets/parts";
import { at } from "../datasets/queries";
import { Problem } from "../shell/Problem";
import { Status } from "../shell/Status";
import { counted } from "../shell/words";
import { ModelLink, useVersions, VersionLink, VersionSelect } from "../training/parts";
import { comparisonsQuery, type Model, refreshModels } from "./queries";

export function Comparisons({ model, canAsk }: { model: Model; canAsk: boolean }) {
  const { data = [] } = useQuery(comparisonsQuery(model.id));
  const newest = useVersions()?.[0]?.id;
  const [chosen, choose] = useState<string | null>(null);
  const version = chosen ? Number(chosen) : newest;
  const asking = useMutation({
    mutationFn: (key: number) =>
      unwrap(api.POST("/api/models/{id}/comparisons/", { ...at(model.id), body: { version: key } })),
    onSuccess: refreshModels,
  });
  if (!canAsk && data.length === 0) return null;
  return (
    <Section title="Comparison with the live model">
      <Hint>
        Both models read the accepted cells of patients that neither has learnt from. Trisomies and monosomies are
        constructed from the normal ones, to see whether a model shows them.
        {!newest && " That needs a frozen data set version."}
      </Hint>
      {data.map((each) => (
        <Comparison key={each.id} of={each} />
      ))}
      {canAsk && version && (
        <Group align="end" gap="xs">
          <VersionSelect w={320} value={String(version)} onChange={choose} />
          <Button variant="default" loading={asking.isPending} onClick={() => asking.mutate(version)}>
            Compare
          </Button>
        </Group>
      )}
      {asking.error && <Problem error={asking.error} />}
    </Section>
  );
}

function Comparison({ of }: { of: Schemas["ModelComparison"] }) {
  return (
    <Stack gap="xs" maw={820}>
      <Text size="sm" className="wraps">
        With <ModelLink of={of.live} />, on {of.patients > 0 && `${counted(of.patients, "patient")} of `}
        <VersionLink of={of.version} />
      </Text>
      <Working on={of} doing={of.total ? "Comparing" : "Waiting for a training worker"} />
      {of.leaks.map((text) => (
        <Caution key={text}>{text}</Caution>
      ))}
      {of.lines.length > 0 && (
        <Table
          className="list figures"
          verticalSpacing={4}
          data={{
            head: ["Measure", "Taken on", "This model", "The other", "Verdict"],
            body: of.lines.map((line) => [
              line.measure,
              counted(line.count, line.measure.startsWith("Accuracy") ? "chromosome" : "cell"),
              line.candidate,
              line.live,
              <Status key="verdict" tone={line.worse ? "bad" : "good"}>
                {line.worse ? "Worse" : line.candidate === line.live ? "The same" : "Better"}
              </Status>,
            ]),
          }}
        />
      )}
    </Stack>
  );
}

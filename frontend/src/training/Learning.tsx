import { Grid, SimpleGrid, Table, UnstyledButton } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { Hint, Section } from "../datasets/parts";
import { Status } from "../shell/Status";
import { Curve } from "./Curve";
import { Phase } from "./parts";
import { curveQuery, isActive, type Run, type Step } from "./queries";
import { duration, percent } from "./words";

/** The run's jobs, and the curves of the chosen network; until one is chosen, of the latest to have begun. */
export function Learning({ run }: { run: Run }) {
  const [chosen, choose] = useState<number>();
  const networks = run.steps.filter(({ task }) => task === "train");
  const begun = networks.filter(({ share }) => share > 0);
  const shown = networks.find(({ id }) => id === chosen) ?? begun.at(-1) ?? networks[0];
  return (
    <Grid>
      <Grid.Col span={{ base: 12, md: 4 }}>
        <Section title="Jobs">
          <Table.ScrollContainer minWidth={200} maxHeight={320}>
            <Table verticalSpacing={4}>
              <Table.Tbody>
                {run.steps.map((step) => (
                  <Table.Tr key={step.id}>
                    <Table.Td>
                      {step.task === "train" ? (
                        <UnstyledButton className="step" aria-pressed={step === shown} onClick={() => choose(step.id)}>
                          {step.name}
                        </UnstyledButton>
                      ) : (
                        step.name
                      )}
                    </Table.Td>
                    <Table.Td>
                      <StepState step={step} halted={!isActive(run)} />
                    </Table.Td>
                    <Table.Td c="dimmed" ta="right">
                      {step.seconds > 0 && duration(step.seconds)}
                    </Table.Td>
                  </Table.Tr>
                ))}
              </Table.Tbody>
            </Table>
          </Table.ScrollContainer>
        </Section>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 8 }}>{shown && <Curves run={run.id} step={shown} />}</Grid.Col>
    </Grid>
  );
}

function StepState({ step, halted }: { step: Step; halted: boolean }) {
  if (step.phase === "waiting" && halted) {
    return <Status tone="neutral">{step.share ? `Stopped at ${percent(step.share)}` : "Not begun"}</Status>;
  }
  if (step.phase !== "running" || step.preparing === null) return <Phase of={step} />;
  return <Status tone="busy">Preparing images: {percent(step.preparing)}</Status>;
}

function Curves({ run, step }: { run: number; step: Step }) {
  const { data = [] } = useQuery(curveQuery(run, step));
  const series = (name: string) =>
    data.flatMap(({ share, figures }) => (figures[name] === undefined ? [] : [{ x: share, y: figures[name] }]));
  const [loss, check, waits] = [series("loss"), series("check"), series("data wait")];
  return (
    <Section title={`How ${step.name} learns`}>
      {loss.length === 0 ? (
        <Hint>The curve starts a few seconds into training.</Hint>
      ) : (
        <SimpleGrid cols={check.length ? 2 : 1}>
          <Curve title="Loss" points={loss} floor={0} write={(value) => value.toPrecision(3)} />
          {check.length > 0 && (
            <Curve title="Validation accuracy" points={check} ceiling={1} write={(value) => percent(value, 1)} />
          )}
        </SimpleGrid>
      )}
      {waits.length > 1 && (
        <Hint>
          The network waited for data {percent(waits.reduce((sum, { y }) => sum + y, 0) / waits.length, 1)} of the time.
        </Hint>
      )}
    </Section>
  );
}

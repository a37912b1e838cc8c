import { Anchor, NativeSelect, Paper, SimpleGrid, Stack, Table, Text, Title } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { api, type Schemas, unwrap } from "../api/client";
import { useAddress, withQuery } from "../cases/address";
import { localDay } from "../cases/dates";
import { SPECIMENS, STAGES } from "../cases/names";
import { Bars } from "../datasets/Bars";
import { List } from "../shell/List";
import { Page } from "../shell/Page";
import { Pending } from "../shell/Pending";
import { choices, counted } from "../shell/words";

const PERIODS = { 30: "Last 30 days", 90: "Last 90 days", 365: "Last 12 months" };
const WAITING = ["open", "returned", "analysed", "checked"] as const;
const WEEK = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

const inDays = (days: number | null) => (days === null ? "—" : counted(days, "day"));
const share = (part: number, whole: number) => (whole ? `${Math.round((100 * part) / whole)}%` : "—");
const onTime = (figures: Schemas["Turnaround"]) => share(figures.on_time, figures.with_due_date);

export function DashboardPage() {
  const { get, field } = useAddress();
  const query = { days: Number(get("days") ?? 90), today: localDay() };
  const figures = useQuery({
    queryKey: ["dashboard", query],
    queryFn: () => unwrap(api.GET("/api/dashboard/", { params: { query } })),
    placeholderData: keepPreviousData,
  });
  return (
    <Page
      title="Dashboard"
      actions={<NativeSelect aria-label="Period" data={choices(PERIODS)} {...field("days")} value={query.days} />}
    >
      {figures.data ? <Figures {...figures.data} /> : <Pending query={figures} />}
    </Page>
  );
}

function Figures({ turnaround, by_specimen, by_week, workload, corrections }: Schemas["Dashboard"]) {
  const total = (of: (load: Schemas["Load"]) => number) => workload.reduce((sum, load) => sum + of(load), 0);
  const tiles = {
    "Not yet signed": total((load) => WAITING.reduce((sum, stage) => sum + load[stage], 0)).toLocaleString(),
    Overdue: total(({ overdue }) => overdue).toLocaleString(),
    "Signed in the period": turnaround.cases.toLocaleString(),
    "Median turnaround": inDays(turnaround.median_days),
    "Signed by the due date": onTime(turnaround),
  };
  return (
    <>
      <SimpleGrid cols={{ base: 2, sm: 5 }} spacing="sm">
        {Object.entries(tiles).map(([name, value]) => (
          <Paper key={name} withBorder p="sm" role="group" aria-label={name}>
            <Text size="xs" c="dimmed">
              {name}
            </Text>
            <Text fz={24} fw={600}>
              {value}
            </Text>
          </Paper>
        ))}
      </SimpleGrid>
      <Section
        title="Workload"
        note="Cases by assignee, as they stand now."
        empty={!workload.length && "No case is waiting."}
      >
        <List columns={["Assignee", ...WAITING.map((stage) => STAGES[stage]), "Overdue", "Signed in the period"]}>
          {workload.map((load) => (
            <Load key={load.assignee} load={load} />
          ))}
        </List>
      </Section>
      <Section
        title="Turnaround"
        note="Calendar days from a specimen's receipt to the first final signature."
        empty={!turnaround.cases && "No case was signed in this period."}
      >
        <List columns={["Specimen", "Signed", "Median", "Nine in ten within", "By the due date"]}>
          {by_specimen.map((row) => (
            <Cells
              key={row.name}
              texts={[
                SPECIMENS[row.name as Schemas["SpecimenEnum"]],
                row.cases,
                inDays(row.median_days),
                inDays(row.slow_days),
                onTime(row),
              ]}
            />
          ))}
        </List>
        <Paper withBorder p="sm">
          <Text size="xs" c="dimmed" fw={600}>
            Cases signed each week
          </Text>
          <Bars
            series={["on time or with no due date", "late"]}
            bars={by_week.map(({ name, cases, with_due_date, on_time }) => ({
              name: WEEK.format(new Date(name)),
              values: [cases - with_due_date + on_time, with_due_date - on_time],
            }))}
          />
        </Paper>
      </Section>
      <Section
        title="Corrections a cell"
        note="Edits that put the model right, over its latest 500 cells that were accepted as analysed or karyotyped."
        empty={!corrections.length && "No cell has been accepted yet."}
      >
        <List
          columns={[
            "Model",
            "Cells",
            "Corrections a cell",
            "Shapes",
            "Classes",
            "Polarity and centromere",
            "Needed none",
          ]}
        >
          {corrections.map(({ model, name, cells, untouched, shapes, classes, orientation }) => {
            const means = [shapes + classes + orientation, shapes, classes, orientation].map((mean) => mean.toFixed(1));
            return <Cells key={model} texts={[name, cells, ...means, share(untouched, cells)]} />;
          })}
        </List>
      </Section>
    </>
  );
}

function Section({
  title,
  note,
  empty,
  children,
}: {
  title: string;
  note: string;
  empty: string | false;
  children: ReactNode;
}) {
  return (
    <Stack component="section" aria-label={title} gap="xs" mt="xs">
      <div>
        <Title order={2}>{title}</Title>
        <Text size="sm" c="dimmed">
          {empty || note}
        </Text>
      </div>
      {!empty && children}
    </Stack>
  );
}

function Cells({ texts }: { texts: ReactNode[] }) {
  return (
    <Table.Tr>
      {texts.map((text, column) => (
        <Table.Td key={column}>{text}</Table.Td>
      ))}
    </Table.Tr>
  );
}

function Load({ load }: { load: Schemas["Load"] }) {
  const link = (count: number, filters: object) =>
    count > 0 && (
      <Anchor component={Link} inherit to={withQuery("/", { assignee: load.assignee ?? 0, ...filters })}>
        {count.toLocaleString()}
      </Anchor>
    );
  const counts = [
    ...WAITING.map((stage) => link(load[stage], { stage })),
    link(load.overdue, { due: "overdue" }),
    load.signed,
  ];
  return <Cells texts={[load.name || "Unassigned", ...counts.map((count) => count || "—")]} />;
}

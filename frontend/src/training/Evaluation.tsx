import { SimpleGrid, Stack, Table } from "@mantine/core";

import type { Schemas } from "../api/client";
import { Hint, Section } from "../datasets/parts";
import { Confusion } from "./Confusion";
import type { Run } from "./queries";

/** The server words the tables, so that they read as in the PDF. The last, by class, is the long one. */
export function Evaluation({ run }: { run: Run }) {
  const byClass = run.tables.at(-1);
  if (!run.confusion || !byClass) return null;
  const figures = (table: Schemas["FigureTable"]) => (
    <Figures key={table.title} table={table} leaky={run.leaks.length > 0} />
  );
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }}>
      <Stack>{run.tables.slice(0, -1).map(figures)}</Stack>
      <Stack>
        <Confusion run={run.id} {...run.confusion} />
        {figures(byClass)}
      </Stack>
    </SimpleGrid>
  );
}

function Figures({ table, leaky }: { table: Schemas["FigureTable"]; leaky: boolean }) {
  return (
    <Section title={leaky ? `${table.title} (leaky)` : table.title}>
      <Table.ScrollContainer minWidth={200} maxHeight={300} type="native" tabIndex={0}>
        <Table className="list figures" verticalSpacing={4} stickyHeader data={{ head: table.columns, body: table.rows }} />
      </Table.ScrollContainer>
      {table.note && <Hint>{table.note}</Hint>}
    </Section>
  );
}

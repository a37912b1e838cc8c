import { Modal, Pagination, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import type { Schemas } from "../api/client";
import { CellLink, Hint, Section } from "../datasets/parts";
import { Pending } from "../shell/Pending";
import { counted } from "../shell/words";
import { CALLS_A_PAGE, callsQuery, type Class } from "./queries";
import { percent } from "./words";

interface Cell {
  true: Class;
  predicted: Class;
  count: number;
}

const told = (cell: Cell) => `${cell.true} called ${cell.predicted}: ${counted(cell.count, "chromosome")}`;
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 0 });

export function Confusion({ run, labels, counts }: { run: number } & Schemas["Confusion"]) {
  const [open, setOpen] = useState<Cell>();
  const button = (cell: Cell) =>
    cell.count > 0 && (
      <button type="button" aria-label={told(cell)} title={told(cell)} onClick={() => setOpen(cell)}>
        {SHORT.format(cell.count)}
      </button>
    );
  return (
    <Section title="Confusion">
      <table className="confusion">
        <thead>
          <tr>
            <td />
            {labels.map((label) => (
              <th key={label} scope="col">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {labels.map((label, row) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              {labels.map((predicted, column) => (
                <td key={predicted} data-right={row === column || undefined}>
                  {button({ true: label, predicted, count: counts[row]?.[column] ?? 0 })}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <Hint>A row is a true class, and a column a called one. Click a number to see its chromosomes.</Hint>
      {open && (
        <Modal opened onClose={() => setOpen(undefined)} title={told(open)} size={900}>
          <Crops run={run} cell={open} />
        </Modal>
      )}
    </Section>
  );
}

function Crops({ run, cell: { count, ...cell } }: { run: number; cell: Cell }) {
  const [page, setPage] = useState(1);
  const query = useQuery(callsQuery(run, cell, page));
  if (!query.data) return <Pending query={query} />;
  const kept = query.data.count;
  return (
    <Stack>
      <Hint>
        {cell.true === cell.predicted
          ? "The least sure calls come first."
          : "The surest calls come first: there, the label may be what is wrong."}
        {kept < count && ` ${kept.toLocaleString()} can be shown: at most 500, and none that was erased or barred.`}
      </Hint>
      <div className="crops">
        {query.data.results.map((call) => (
          <figure key={call.id}>
            <img src={call.picture_url} alt={`Chromosome ${cell.true} of ${call.title}`} loading="lazy" />
            <figcaption>
              <CellLink cell={call.cell} title={call.title} />
              <br />
              {percent(call.probability, 1)} for {cell.predicted}
            </figcaption>
          </figure>
        ))}
      </div>
      <Pagination total={Math.ceil(kept / CALLS_A_PAGE)} value={page} onChange={setPage} hideWithOnePage size="sm" />
    </Stack>
  );
}

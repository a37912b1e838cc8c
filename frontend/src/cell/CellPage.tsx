import "./cell.css";

import { Center, Loader } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useParams } from "react-router";

import { UNADJUSTED } from "./canvas/picture";
import { CellScreen } from "./CellScreen";
import type { View } from "./editor";
import { Unavailable } from "./panels/Unavailable";
import { bitmapQuery, karyogramQuery } from "./queries";
import { useOutbox } from "./saving/outbox";
import type { Karyogram } from "./types";

const POLL_MS = 200;
/** The next cell is asked for once this one has had time to appear. */
const DRAWING_MS = 200;

/** Loads a cell and the one after it. The view's settings carry over from cell to cell. */
export function CellPage() {
  const id = Number(useParams().cellId);
  const [view, setView] = useSetState<View>({
    adjustment: UNADJUSTED,
    outlines: true,
    labels: "numbers",
    panes: "both",
    bands: false,
  });
  // Here, beside the query, so that an edit leaves the outbox in the very render that shows its result.
  const sending = useOutbox();
  const answerDue = sending.edits.some(({ cell }) => cell === id) && !sending.obstacles[id];
  const { data, error, refetch } = useQuery({
    ...karyogramQuery(id),
    // Even a first analysis comes soon: opening a cell moves it to the front.
    refetchInterval: ({ state }) => Boolean(state.data?.busy) && !answerDue && POLL_MS,
  });

  if (data) {
    return (
      <>
        <CellScreen key={id} stored={data} sending={sending} view={view} setView={setView} />
        <LoadNext after={data} />
      </>
    );
  }
  return (
    <Center h="100dvh">{error ? <Unavailable what="This cell" error={error} retry={refetch} /> : <Loader />}</Center>
  );
}

/** Apart from the screen, so that the next cell's arrival does not draw this one again. */
function LoadNext({ after }: { after: Karyogram }) {
  const loaded = useQuery(bitmapQuery(after.image.url)).isSuccess;
  const [shown, setShown] = useState<number>();
  useEffect(() => {
    const timer = setTimeout(() => loaded && setShown(after.cell), DRAWING_MS);
    return () => clearTimeout(timer);
  }, [loaded, after.cell]);
  const next = useQuery(karyogramQuery(shown === after.cell ? after.next : null)).data;
  useQuery(bitmapQuery(next?.image.url));
  return null;
}

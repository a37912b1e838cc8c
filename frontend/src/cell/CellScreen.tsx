import { Center } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { type MouseEvent, useRef, useState } from "react";
import { useNavigate } from "react-router";

import { BandsPanel } from "./bands/BandsPanel";
import type { Screen } from "./commands/command";
import { useKeys } from "./commands/useKeys";
import type { Question } from "./editor";
import { Divider } from "./panels/Divider";
import { ScreenContext } from "./panels/Dropdown";
import { Header } from "./panels/Header";
import { Help } from "./panels/Help";
import { History } from "./panels/History";
import { Notices } from "./panels/Notices";
import { Prompt } from "./panels/Prompt";
import { SelectionBar } from "./panels/SelectionBar";
import { ToolBar } from "./panels/ToolBar";
import { ToolHint } from "./panels/ToolHint";
import { Unavailable } from "./panels/Unavailable";
import { Sheet } from "./sheet/Sheet";
import type { SheetStage } from "./sheet/SheetStage";
import { Spread } from "./spread/Spread";
import type { SpreadStage } from "./spread/SpreadStage";

import { type Opened, useEditor } from "./useEditor";

/** A clicked button must not take the focus, or Tab, Space and Enter would go to it and not to the cell. */
function keepFocus(event: MouseEvent): void {
  if ((event.target as HTMLElement).closest("button")) event.preventDefault();
}

export function CellScreen(props: Opened) {
  const { stored, view } = props;
  const navigate = useNavigate();
  const [panel, setPanel] = useState<"help" | "history">();
  const [question, setQuestion] = useState<Question>();
  const { editor, image } = useEditor(props, setQuestion);
  const [openedAt] = useState(() => performance.now());
  const spread = useRef<SpreadStage>(null);
  const sheet = useRef<SheetStage>(null);
  const screen: Screen = {
    ...editor,
    openedAt,
    go: (path) => void navigate(path),
    open: setPanel,
    stage: () => (view.panes === "karyogram" || sheet.current?.hovered ? sheet.current : spread.current),
  };
  const typed = useKeys(screen);
  useDocumentTitle(`${stored.case_name}, cell ${stored.number} · Karyo`);
  const close = () => setPanel(undefined);

  return (
    <div className="cell-screen" onMouseDown={keepFocus}>
      <ScreenContext value={screen}>
        <Header screen={screen} />
      </ScreenContext>
      <ToolBar screen={screen} />
      <main className="cell-panes" data-panes={view.panes}>
        <section className="cell-pane cell-spread">
          <Spread editor={editor} stageRef={spread} />
          {image.error && (
            <Center className="cell-cover">
              <Unavailable what="The image" error={image.error} retry={image.refetch} />
            </Center>
          )}
          <Notices screen={screen} />
          <ToolHint screen={screen} />
        </section>
        <Divider />
        <section className="cell-pane cell-sheet">
          <Sheet editor={editor} stageRef={sheet} />
          <SelectionBar screen={screen} typed={typed} />
        </section>
        {view.bands && <BandsPanel screen={screen} />}
      </main>
      {panel === "help" && <Help close={close} />}
      {panel === "history" && <History cell={stored} close={close} />}
      {question && <Prompt question={question} caseId={screen.cell.case} close={() => setQuestion(undefined)} />}
    </div>
  );
}

import { Anchor, Badge, Button, Menu } from "@mantine/core";
import { IconCheck, IconChevronDown, IconDots, IconDownload } from "@tabler/icons-react";
import { Link } from "react-router";

import { CellComments } from "../../review/Comments";
import { ThemeSwitch } from "../../shell/ThemeSwitch";
import { counted, moment } from "../../shell/words";
import { arranging } from "../commands/arranging";
import type { Screen } from "../commands/command";
import { accept, levelOf, reviewing } from "../commands/reviewing";
import { viewing } from "../commands/viewing";
import { useOutbox } from "../saving/outbox";
import { SaveState } from "../saving/SaveState";
import { dots } from "../tools/marking";
import type { Level } from "../types";
import { CommandButton, CommandItem } from "./CommandButton";
import { menuOf } from "./Dropdown";

const LEVELS: Record<Level, string> = { counted: "Counted", analysed: "Analysed", karyotyped: "Karyotyped" };
const BAND_LEVELS = [300, 350, 400, 450, 500, 550, 600, 650, 700, 750, 800, 850];

export function Header({ screen }: { screen: Screen }) {
  const { cell, editable } = screen;
  return (
    <header className="cell-header">
      <Anchor component={Link} to={`/cases/${cell.case}`} className="cell-case" title="Back to the case">
        {cell.case_name}
      </Anchor>
      {cell.synthetic && <Badge variant="default">Synthetic</Badge>}
      <div className="cell-group">
        <CommandButton command={reviewing.previous} screen={screen} disabled={cell.previous === null} />
        <h1 title={cell.name}>
          Cell {cell.number}
          {cell.number === cell.position ? ` of ${cell.cells}` : ` (${cell.position} of ${cell.cells})`}
        </h1>
        <CommandButton command={reviewing.next} screen={screen} disabled={cell.next === null} />
      </div>
      <span className="cell-file">
        <bdi>{cell.name}</bdi>
      </span>
      <Result screen={screen} />
      <div className="cell-group cell-actions">
        {editable ? <SaveState /> : <Badge variant="default">Read only</Badge>}
        {editable && (
          <>
            <CommandButton
              command={reviewing.undo}
              screen={screen}
              disabled={!cell.undoKey}
              detail={cell.undo[0]?.summary}
            />
            <CommandButton
              command={reviewing.redo}
              screen={screen}
              disabled={!cell.redoKey}
              detail={cell.redo[0]?.summary}
            />
          </>
        )}
        <CellComments caseId={cell.case} cell={cell.cell} writable={editable} />
        <CommandButton command={reviewing.history} screen={screen} />
        <CommandButton command={reviewing.compare} screen={screen} />
        <Export />
        {editable && <More />}
        <CommandButton command={viewing.help} screen={screen} />
        <ThemeSwitch />
      </div>
      {editable && <Accept screen={screen} />}
    </header>
  );
}

function Result({ screen: { cell } }: { screen: Screen }) {
  const { accepted, chromosomes, sex } = cell;
  const dotted = dots(cell.marks).length;
  const unsure = chromosomes.some(({ label, doubts }) => (label === "X" || label === "Y") && doubts.length);
  const outlined = [counted(chromosomes.length, "chromosome"), unsure ? `${sex}?` : sex].filter(Boolean).join(" · ");
  return (
    <div className="cell-group cell-result">
      <output aria-label="Count">
        {[dotted && `${dotted} counted`, (chromosomes.length || !dotted) && outlined].filter(Boolean).join(" · ")}
      </output>
      {accepted ? (
        <Badge
          color="green"
          variant="light"
          leftSection={<IconCheck size={12} />}
          title={`By ${accepted.by}, ${moment(accepted.at)}`}
        >
          {LEVELS[accepted.level]}
        </Badge>
      ) : (
        <Badge color="orange" variant="light">
          Unreviewed
        </Badge>
      )}
      {cell.band_level && <Badge variant="default">{cell.band_level} bands</Badge>}
    </div>
  );
}

const Export = menuOf(
  <button type="button" className="cell-button" aria-label="Export" title="Export">
    <IconDownload size={18} stroke={1.7} />
  </button>,
  ExportItems,
);

function ExportItems({ screen: { cell } }: { screen: Screen }) {
  // The server draws the sheet, so it must have every edit first.
  const unready = useOutbox().edits.some((edit) => edit.cell === cell.cell) || !cell.chromosomes.length;
  return (
    <>
      {["png", "tiff"].map((format) => (
        <Menu.Item
          key={format}
          component="a"
          href={`/api/cells/${cell.cell}/karyogram.${format}`}
          download
          disabled={unready}
        >
          Karyogram as {format.toUpperCase()}
        </Menu.Item>
      ))}
      <Menu.Item component="a" href={`/api/cells/${cell.cell}/original/`} download>
        Original image
      </Menu.Item>
    </>
  );
}

const More = menuOf(
  <button type="button" className="cell-button" aria-label="More" title="Band level, reclassify, analyse again">
    <IconDots size={18} stroke={1.7} />
  </button>,
  MoreItems,
);

function MoreItems({ screen }: { screen: Screen }) {
  const { cell, submit } = screen;
  return (
    <>
      <CommandItem command={reviewing.reclassify} screen={screen} />
      <CommandItem command={reviewing.analyse} screen={screen} />
      <CommandItem command={arranging.straightenAll} screen={screen} />
      <Menu.Divider />
      <Menu.Label>Band level</Menu.Label>
      <div className="cell-levels">
        {[...BAND_LEVELS, null].map((level) => (
          <Menu.Item
            key={level}
            fw={level === cell.band_level ? 700 : undefined}
            onClick={() => submit({ op: "band_level", level })}
          >
            {level ?? "None"}
          </Menu.Item>
        ))}
      </div>
    </>
  );
}

function Accept({ screen }: { screen: Screen }) {
  const level = levelOf(screen);
  return (
    <Button.Group>
      <Button size="xs" onClick={() => accept(screen, level)} title={`${reviewing.accept.name} (Enter)`}>
        {level === "counted" ? "Accept count" : "Accept"}
      </Button>
      <OtherWays />
    </Button.Group>
  );
}

const OtherWays = menuOf(
  <Button size="xs" px={4} ml={1} aria-label="Other ways to accept">
    <IconChevronDown size={16} />
  </Button>,
  AcceptItems,
  "bottom-end",
);

function AcceptItems({ screen }: { screen: Screen }) {
  return (
    <>
      {(Object.keys(LEVELS) as Level[]).map((each) => (
        <Menu.Item key={each} onClick={() => accept(screen, each)}>
          Accept as {each}
        </Menu.Item>
      ))}
      <Menu.Item disabled={!screen.cell.accepted} onClick={() => screen.submit({ op: "reopen" })}>
        Withdraw the acceptance
      </Menu.Item>
    </>
  );
}

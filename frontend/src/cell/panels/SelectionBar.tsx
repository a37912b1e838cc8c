import { counted } from "../../shell/words";
import { arranging, classify } from "../commands/arranging";
import type { Screen } from "../commands/command";
import { reviewing } from "../commands/reviewing";
import { type Chromosome, type Doubt, type Label, LABELS, shortLabel } from "../types";
import { CommandButton } from "./CommandButton";

const DOUBTS: Record<Exclude<Doubt, "structure">, string> = {
  class: "Class unsure.",
  outline: "May be a piece, or two.",
  prior: "Placed by count, not by bands.",
};

/** Under the karyogram: what is known of the selection, and what can be done to it. */
export function SelectionBar({ screen, typed }: { screen: Screen; typed: string }) {
  const { selected, editable } = screen;
  const [first] = selected;
  if (!first) return <Doubts screen={screen} />;
  const shared = selected.every(({ label }) => label === first.label) ? first.label : "";
  const single = selected.length === 1;
  return (
    <div className="cell-bar" role="group" aria-label="Selection">
      {!single && <b>{selected.length} selected</b>}
      {typed ? (
        <b className="cell-class">{typed}_</b>
      ) : (
        <select
          className="cell-class"
          aria-label="Class"
          title="Type a number, X, Y, M or U"
          disabled={!editable}
          value={shared}
          onChange={({ target }) => {
            classify(screen, selected, target.value as Label);
            target.blur();
          }}
        >
          <option value="" hidden />
          {LABELS.map((label) => (
            <option key={label} value={label}>
              {shortLabel(label)}
            </option>
          ))}
        </select>
      )}
      {single && <Call screen={screen} chromosome={first} />}
      {editable && (
        <div className="cell-group cell-actions">
          {!single && <CommandButton command={arranging.join} screen={screen} />}
          {selected.length === 2 && <CommandButton command={arranging.swap} screen={screen} />}
          <CommandButton command={arranging.flip} screen={screen} />
          <CommandButton command={arranging.mirror} screen={screen} pressed={first.mirrored} />
          <CommandButton command={arranging.straighten} screen={screen} pressed={first.straightened} />
          {single && <CommandButton command={arranging.abnormality} screen={screen} />}
          <CommandButton command={arranging.remove} screen={screen} />
        </div>
      )}
    </div>
  );
}

/** Never rounded up to a certainty that the model does not have. */
function percent(probability: number): string {
  return probability < 0.01 ? "<1%" : `${Math.min(99, Math.round(100 * probability))}%`;
}

function unusual({ oddity, centromere_fraction: centromere, also_in }: Chromosome): string {
  const arm = oddity && (oddity[1] <= centromere ? " in the p arm" : oddity[0] >= centromere ? " in the q arm" : "");
  return `Unusual bands${arm ?? ""}${also_in ? `, also in ${counted(also_in, "other cell")}` : ""}.`;
}

function Call({ screen, chromosome }: { screen: Screen; chromosome: Chromosome }) {
  const { suggestion, pending, doubts, decided_by, id } = chromosome;
  let remark = doubts.map((doubt) => (doubt === "structure" ? unusual(chromosome) : DOUBTS[doubt])).join(" ");
  if (screen.cell.locked.has(id)) remark = "Locked until its new shape is saved.";
  else if (pending) remark = screen.cell.busy ? "The model is looking at it…" : "The model has not seen this shape.";
  else if (decided_by === "person") remark ||= "Class set by a person.";
  return (
    <>
      <div className="cell-group" role="group" aria-label="Alternatives">
        {!pending &&
          suggestion?.alternatives.slice(0, 3).map(({ label, probability }) => (
            <button
              key={label}
              type="button"
              className="cell-alternative"
              aria-pressed={label === chromosome.label}
              disabled={!screen.editable}
              title={`Make it class ${label}`}
              onClick={() => classify(screen, [chromosome], label)}
            >
              <b>{shortLabel(label)}</b> {percent(probability)}
            </button>
          ))}
      </div>
      <span className="cell-hint" title={remark}>
        {remark}
      </span>
    </>
  );
}

function Doubts({ screen }: { screen: Screen }) {
  const { doubtful, chromosomes, accepted } = screen.cell;
  if (!chromosomes.length) return <div className="cell-bar" />;
  return (
    <div className="cell-bar">
      {doubtful.length ? (
        <>
          <button type="button" className="cell-alternative" onClick={() => reviewing.nextDoubt.run(screen)}>
            <b>{counted(doubtful.length, "doubtful call")}</b>
          </button>
          <span className="cell-hint">Tab goes through them. Type another class, or confirm with Space.</span>
        </>
      ) : (
        <span className="cell-hint">
          {accepted
            ? `Accepted as ${accepted.level} by ${accepted.by}.`
            : "No doubtful calls. Check every pair, then accept with Enter."}
        </span>
      )}
    </div>
  );
}

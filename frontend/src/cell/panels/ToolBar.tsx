import { Button, Group, Popover, Slider, Stack, Switch, Text } from "@mantine/core";
import { IconContrast } from "@tabler/icons-react";
import { memo } from "react";

import { type Adjustment, isAdjusted, UNADJUSTED } from "../canvas/picture";
import { choosing } from "../commands";
import type { Screen } from "../commands/command";
import { viewing } from "../commands/viewing";
import { TOOLS } from "../tools";
import { CommandButton } from "./CommandButton";

const SLIDERS = [
  { name: "brightness", label: "Brightness", min: -100 },
  { name: "contrast", label: "Contrast", min: -100 },
  { name: "sharpen", label: "Sharpen", min: 0 },
] as const;

export function ToolBar({ screen }: { screen: Screen }) {
  const { view, editable } = screen;
  return (
    <nav className="cell-tools" aria-label="Tools">
      {editable &&
        TOOLS.map((group, index) => (
          <div key={index}>
            {group.map((tool) => (
              <CommandButton key={tool.key} command={choosing(tool)} screen={screen} pressed={tool === screen.tool} />
            ))}
          </div>
        ))}
      <div>
        <CommandButton command={viewing.fit} screen={screen} />
        <CommandButton command={viewing.outlines} screen={screen} pressed={view.outlines} />
        <CommandButton command={viewing.labels} screen={screen} pressed={view.labels !== "none"} />
        <Adjust adjustment={view.adjustment} setView={screen.setView} />
        <CommandButton command={viewing.bands} screen={screen} pressed={view.bands} />
        <CommandButton command={viewing.panes} screen={screen} pressed={view.panes !== "both"} />
      </div>
    </nav>
  );
}

const Adjust = memo(function Adjust({ adjustment, setView }: { adjustment: Adjustment; setView: Screen["setView"] }) {
  const change = (part: Partial<Adjustment>) => setView({ adjustment: { ...adjustment, ...part } });
  return (
    <Popover position="right-end" shadow="md" width={230} trapFocus>
      <Popover.Target>
        <button
          type="button"
          className="cell-button"
          aria-label="Adjust the view"
          title="Brightness, contrast, sharpen and invert"
          data-active={isAdjusted(adjustment) || undefined}
        >
          <IconContrast size={18} stroke={1.7} />
          <span className="cell-button-name">Adjust</span>
        </button>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="sm">
          {SLIDERS.map(({ name, label, min }) => (
            <div key={name}>
              <Text size="xs">{label}</Text>
              <Slider
                size="sm"
                thumbLabel={label}
                min={min}
                step={5}
                value={adjustment[name]}
                onChange={(value) => change({ [name]: value })}
              />
            </div>
          ))}
          <Group justify="space-between">
            <Switch
              size="xs"
              label="Invert"
              checked={adjustment.invert}
              onChange={(event) => change({ invert: event.target.checked })}
            />
            <Button size="compact-xs" variant="default" onClick={() => change(UNADJUSTED)}>
              Reset
            </Button>
          </Group>
          <Text size="xs" c="dimmed">
            Only the view changes, never the stored image or an export.
          </Text>
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
});

import { Menu } from "@mantine/core";
import { IconArrowBigUp } from "@tabler/icons-react";

import { type Command, type Screen, showKey } from "../commands/command";

interface Props {
  command: Command;
  screen: Screen;
  disabled?: boolean;
  pressed?: boolean;
  detail?: string;
}

/** A plain element: the screen has dozens, and draws them all again at each edit. */
export function CommandButton({ command, screen, disabled, pressed, detail = command.detail }: Props) {
  const key = showKey(command.keys[0] ?? "");
  return (
    <button
      type="button"
      className="cell-button"
      aria-label={command.name}
      aria-pressed={pressed}
      title={`${command.name}${detail ? `: ${detail}` : ""} (${key})`}
      disabled={disabled}
      onClick={() => command.run(screen)}
    >
      {command.icon && <command.icon size={18} stroke={1.7} />}
      <span className="cell-button-name">{command.name}</span>
      <kbd>
        {/* An icon, because the character would hold up the first cell for a further font. */}
        {key.startsWith("Shift+") && <IconArrowBigUp size={9} />}
        {key.replace("Shift+", "")}
      </kbd>
    </button>
  );
}

export function CommandItem({ command, screen, disabled }: Props) {
  const key = <kbd className="cell-key">{showKey(command.keys[0] ?? "")}</kbd>;
  return (
    <Menu.Item disabled={disabled} rightSection={key} onClick={() => command.run(screen)}>
      {command.name}
    </Menu.Item>
  );
}

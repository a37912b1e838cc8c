import { TextInput, type TextInputProps } from "@mantine/core";

export function CodeInput(props: TextInputProps) {
  return (
    <TextInput
      label="Code"
      description="The six digits in your authenticator app."
      autoComplete="one-time-code"
      inputMode="numeric"
      required
      {...props}
    />
  );
}

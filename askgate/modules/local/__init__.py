"""The `local` reader: small pretrained models behind the same signatures, with small fitted heads on top."""

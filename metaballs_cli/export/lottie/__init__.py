"""Lottie animations: as plain JSON, in a dotLottie archive, and as a Telegram sticker."""

from .routes import accelerated

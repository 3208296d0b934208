from django import template

from scoring.words import risk_in_words

register = template.Library()
register.filter("rank", risk_in_words)
